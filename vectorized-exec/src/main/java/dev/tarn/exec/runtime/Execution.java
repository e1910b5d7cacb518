package dev.tarn.exec.runtime;

import dev.tarn.api.Progress;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.runtime.memory.MemoryAccount;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running query, from which the rows are read as they are produced. One thread reads them, and
 * any thread may cancel the query.
 */
public final class Execution implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
  private static final AtomicLong NUMBERS = new AtomicLong();

  private final long number = NUMBERS.incrementAndGet();
  private final long startedAt = System.nanoTime();
  private final @Nullable QueryEvent event =
      FlightRecorder.isInitialized() ? QueryEvent.start() : null;
  private final AttemptFactory attempts;
  private final Consumer<Execution> onClose;
  private volatile QueryAttempt attempt;
  private volatile @Nullable TarnException cancellation;
  private volatile @Nullable Progress last;
  private double fraction;
  private int restarts;
  private int workerCount;
  private boolean mayRestart;
  private volatile boolean finished;

  /** Starts one attempt at running the plan. */
  interface AttemptFactory {
    QueryAttempt start(long firstStartedAt, int workerCount);
  }

  /** Starts the first attempt. */
  Execution(AttemptFactory attempts, int workerCount, Consumer<Execution> onClose) {
    this.workerCount = workerCount;
    this.attempts = attempts;
    this.onClose = onClose;
    attempt = attempts.start(startedAt, workerCount);
    LOG.debug("Query {} started", number);
  }

  /**
   * Declares that the plan has no side effects. Until it has returned a row, it may then be
   * restarted: when queries wait for each other's memory, or when its workers together ran out of
   * memory.
   */
  public Execution restartable() {
    mayRestart = true;
    attempt.allowRestart();
    return this;
  }

  /**
   * Waits for the next batch, and returns null after the last. Its columns are flat, in their
   * types' own layouts, and valid until the next call or {@link #close()}.
   *
   * @throws TarnException if the query failed or was cancelled; its memory is free by then
   */
  public @Nullable Batch next() {
    try {
      Batch batch = awaitBatch();
      mayRestart = false;
      if (batch == null) {
        finished = true;
        end(null);
      }
      return batch;
    } catch (TarnException failure) {
      end(failure);
      throw failure;
    }
  }

  private @Nullable Batch awaitBatch() {
    while (true) {
      if (attempt.awaitOutcome()) {
        try {
          return attempt.poll();
        } catch (TarnException failure) {
          if (!mayRestart || !mightSucceedWithOneWorker(failure)) {
            throw failure;
          }
        }
        LOG.debug("Query {} ran out of memory, and starts again with one worker", number);
        attempt.close();
        workerCount = 1;
      } else {
        LOG.debug("Query {} gives up its memory for older queries, and will start again", number);
        attempt.close();
        attempt.query.pool.awaitRestart(() -> cancellation != null);
      }
      restart();
    }
  }

  /**
   * Whether a failure is a lack of memory that came while several workers held buffers, so that the
   * same plan might succeed on one worker.
   */
  public boolean mightSucceedWithOneWorker(TarnException failure) {
    return failure.state() == SqlState.OUT_OF_MEMORY
        && !finished
        && attempt.query.group.usedHelpers();
  }

  private void restart() {
    synchronized (this) {
      TarnException reason = cancellation;
      if (reason != null) {
        throw reason;
      }
      restarts++;
      attempt = attempts.start(startedAt, workerCount);
      attempt.allowRestart();
    }
  }

  /** Stops the work soon, and makes {@link #next()} throw. */
  public void cancel() {
    cancel("The query was cancelled");
  }

  /** Like {@link #cancel()}, with the error's message. */
  public synchronized void cancel(String message) {
    if (cancellation == null) {
      TarnException reason = new TarnException(SqlState.QUERY_CANCELLED, message);
      cancellation = reason;
      attempt.query.group.fail(reason);
    }
  }

  /**
   * The current progress, or the final figures once the query has ended. Any thread may call it.
   */
  public synchronized Progress progress() {
    Progress ended = last;
    if (ended != null) {
      return ended;
    }
    ScanProgress scans = attempt.query.scans;
    fraction = Math.max(fraction, scans.fraction());
    MemoryAccount memory = attempt.memory;
    return new Progress(
        fraction,
        scans.rows(),
        memory.used(),
        memory.peak(),
        memory.spilled(),
        Duration.ofNanos(System.nanoTime() - startedAt));
  }

  /**
   * What an operator of a profiled query did. It is complete once {@link #next()} has returned
   * null.
   */
  public OperatorProfile profile(Operator operator) {
    return attempt.query.profile(operator);
  }

  /** Stops the work, waits for the workers, and frees all memory. */
  @Override
  public void close() {
    cancel("The result is closed");
    end(cancellation);
  }

  private void end(@Nullable TarnException failure) {
    attempt.close();
    report(failure);
    onClose.accept(this);
  }

  private synchronized void report(@Nullable TarnException failure) {
    if (last == null) {
      fraction = failure == null ? 1 : fraction;
      Progress figures = progress();
      last = figures;
      String outcome = failure == null ? "FINISHED" : failure.state().name();
      LOG.debug("Query {} ended as {}: {}", number, outcome, figures);
      if (event != null) {
        event.finish(number, outcome, restarts, figures);
      }
    }
  }
}
