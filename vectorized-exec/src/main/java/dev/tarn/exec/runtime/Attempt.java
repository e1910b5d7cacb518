package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.runtime.memory.RunningQuery;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One try at running a plan, with its workers, its memory and its unread rows. */
final class Attempt implements RunningQuery {
  /** A reader that took a batch this recently will probably come back. */
  private static final long READING_NANOS = 500_000_000;

  /** Workers that spool and have not finished a batch for this long are taken to be stuck. */
  private static final long SPOOLING_NANOS = Duration.ofSeconds(5).toNanos();

  /** Workers that are blocked this long may be waiting for a statement that their function runs. */
  private static final long STALLED_NANOS = Duration.ofSeconds(30).toNanos();

  private enum Standing {
    SETTLED,
    RESTARTABLE,
    EVICTED
  }

  final Query query;
  final MemoryAccount memory;
  private final Scheduler scheduler;
  private final WorkerGroup crew;
  private final long startedAt;
  private final ResultQueue results;
  private final AtomicReference<Standing> standing = new AtomicReference<>(Standing.SETTLED);

  /** Until it is set, the pool may see this object before its constructor has ended. */
  private volatile boolean started;

  private volatile boolean stopped;
  private volatile long polledAt = System.nanoTime();
  private volatile long movedAt = System.nanoTime();

  private Attempt(
      Scheduler scheduler,
      Operator plan,
      ExecutionSettings settings,
      MemoryPool pool,
      boolean profiled,
      long startedAt) {
    this.scheduler = scheduler;
    this.startedAt = startedAt;
    List<Type> types = plan.types();
    memory = pool.newAllocator("The query", this);
    crew = new WorkerGroup(scheduler, pool, memory, settings.threads());
    query = new Query(crew, settings, pool, memory.child(), profiled);
    results = new ResultQueue(types, crew, settings.batchSize(), memory, pool.spillSpace());
  }

  static Attempt start(
      Scheduler scheduler,
      Operator plan,
      ExecutionSettings settings,
      MemoryPool pool,
      boolean profiled,
      long startedAt) {
    Attempt attempt = new Attempt(scheduler, plan, settings, pool, profiled, startedAt);
    attempt.started = true;
    try {
      attempt.crew.start(() -> attempt.run(plan));
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      attempt.memory.close();
      throw TarnException.from(noThread);
    }
    return attempt;
  }

  private void run(Operator plan) {
    try (MemoryAccount _ = query.memory) {

      query.scans.expect(plan);
      query.run(plan, List.of(), new Pipeline(query.settings.threads(), results::newWriter), null);
    } catch (Throwable cause) {
      crew.fail(cause);
    } finally {
      results.freeSpareBatches();
      crew.update(() -> stopped = true);
    }
  }

  void allowRestart() {
    standing.set(Standing.RESTARTABLE);
  }

  /** Waits for a batch, the end or a failure, and returns false if it was evicted first. */
  boolean awaitOutcome() {
    crew.awaitOrCancel(() -> stopped || !results.isEmpty() || crew.failure() != null);
    return standing.compareAndExchange(Standing.RESTARTABLE, Standing.SETTLED) != Standing.EVICTED;
  }

  /** The outcome that was awaited: a batch, null at the end, or an exception. */
  @Nullable Batch poll() {
    crew.checkCancelled();
    polledAt = System.nanoTime();
    try {
      return results.poll();
    } catch (TarnException spoolFailure) {
      TarnException failure =
          Thread.currentThread().isInterrupted()
              ? new TarnException(
                  SqlState.QUERY_CANCELLED, "The query's thread was interrupted", spoolFailure)
              : spoolFailure;
      crew.fail(failure);
      throw failure;
    }
  }

  /** Waits for the workers, which have ended or were told to, and frees all memory. */
  void close() {
    crew.awaitUninterruptibly(() -> stopped);
    memory.close();
  }

  @Override
  public long startedAt() {
    return startedAt;
  }

  @Override
  public boolean isIdle() {
    if (!started) {
      return false;
    }
    long now = System.nanoTime();
    if (crew.hasMoved()) {
      movedAt = now;
    }
    return now - polledAt > READING_NANOS
        && (stopped
            || now - movedAt > STALLED_NANOS
            || (results.isFull() && crew.failure() == null));
  }

  @Override
  public boolean requestRelease(boolean urgent) {
    if (!started || stopped) {
      return false;
    }
    long now = System.nanoTime();
    boolean wanted = urgent || (results.isFull() && now - polledAt > READING_NANOS);
    if ((wanted && results.startSpooling(urgent)) || crew.hasMoved()) {
      movedAt = now;
    }
    return results.isSpoolingUnderWay() && now - movedAt < SPOOLING_NANOS;
  }

  @Override
  public boolean canRestart() {
    return standing.get() == Standing.RESTARTABLE;
  }

  @Override
  public boolean requestRestart() {
    boolean evicted = standing.compareAndSet(Standing.RESTARTABLE, Standing.EVICTED);
    if (evicted) {
      crew.fail(
          new TarnException(SqlState.OUT_OF_MEMORY, "Older queries need all of memory_limit"));
    }
    return evicted;
  }

  @Override
  public void checkCancelled() {
    crew.checkCancelled();
  }

  @Override
  public void yieldCore() {
    scheduler.lendCallersCore();
  }
}
