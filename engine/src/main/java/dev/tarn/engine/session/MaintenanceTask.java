package dev.tarn.engine.session;

import dev.tarn.api.Result;
import dev.tarn.runtime.memory.MemoryPool;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.time.Duration;

/**
 * An engine's periodic background work. It closes the results that the application no longer refers
 * to, and frees the memory of results that are not being read and of an idle engine.
 */
final class MaintenanceTask implements Runnable {
  static final Duration PERIOD = Duration.ofMillis(500);

  /**
   * Unused memory is released only every few rounds. Getting it back from the system is slow, so it
   * should survive short pauses between queries.
   */
  private static final int ROUNDS_PER_TRIM = 8;

  private final MemoryPool pool;
  private final ReferenceQueue<Result> dropped = new ReferenceQueue<>();
  private int rounds;

  /**
   * Detects that a result has become unreachable. Only the run refers to this object, so it is
   * enqueued only if the run is still open.
   */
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
