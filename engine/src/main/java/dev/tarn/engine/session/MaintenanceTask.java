package dev.tarn.engine.session;

import dev.tarn.api.Result;
import dev.tarn.runtime.memory.MemoryPool;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.time.Duration;

/**
 * Closes the results that an application has dropped, and frees the memory of stalled results and
 * of an idle engine.
 */
final class MaintenanceTask implements Runnable {
  static final Duration PERIOD = Duration.ofMillis(500);

  /** Fresh memory is slow, so it is kept over the pauses within one piece of work. */
  private static final int ROUNDS_PER_TRIM = 8;

  private final MemoryPool pool;
  private final ReferenceQueue<Result> dropped = new ReferenceQueue<>();
  private int rounds;

  /** Reaches the queue only while its run, which holds it, is open. */
  static final class Watch extends PhantomReference<Result> {
    private final StatementRun run;

    private Watch(Result result, StatementRun run, ReferenceQueue<Result> queue) {
      super(result, queue);
      this.run = run;
    }
  }

  MaintenanceTask(MemoryPool pool) {
    this.pool = pool;
  }

  /** Closes a run once nothing refers to its result any more. */
  void watch(Result result, StatementRun run) {
    run.watch = new Watch(result, run, dropped);
  }

  @Override
  public void run() {
    while (dropped.poll() instanceof Watch watch) {
      watch.run.close();
    }
    pool.reclaimFromStalledQueries();
    if (++rounds % ROUNDS_PER_TRIM == 0) {
      pool.trimIfIdle();
    }
  }
}
