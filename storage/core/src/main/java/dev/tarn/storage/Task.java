package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.runtime.JoinableThreadFactory;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a virtual thread of its own. An interrupt ends both that thread's socket I/O and
 * another thread's wait for the result, so a cancelled query never waits for a server.
 */
public final class Task<T extends @Nullable Object> {
  private static final long POLL_MILLIS = 20;

  /** How long {@link #runToEnd} lets work go on after its statement is cancelled. */
  private static final Duration GRACE_PERIOD = Duration.ofSeconds(2);

  private static final ThreadFactory THREADS = Thread.ofVirtual().name("tarn-request").factory();

  private final FutureTask<T> future;
  private final Thread thread;

  private Task(Callable<T> work, Runnable afterwards) {
    FutureTask<T> outcome = new FutureTask<>(work);
    future = outcome;
    thread =
        THREADS.newThread(
            () -> {
              outcome.run();
              Thread.interrupted();
              afterwards.run();
            });
  }

  public static <T extends @Nullable Object> Task<T> start(Callable<T> work) {
    return start(work, () -> {});
  }

  /**
   * Starts work, and runs {@code afterwards} when it has ended or was cancelled before it began.
   */
  public static <T extends @Nullable Object> Task<T> start(Callable<T> work, Runnable afterwards) {
    Task<T> task = new Task<>(work, afterwards);
    task.thread.start();
    return task;
  }

  /** Runs work and waits for its result. If the wait ends early, the work is cancelled. */
  public static <T extends @Nullable Object> T run(Callable<T> work) {
    Task<T> task = start(work);
    try {
      return task.await();
    } finally {
      task.cancel();
    }
  }

  /**
   * Does work that should not be cut short, such as a commit. If the statement is cancelled or this
   * thread is interrupted, the work gets a grace period before it is interrupted too. Either way,
   * it has ended when this returns.
   */
  public static void runToEnd(Runnable work) {
    Task<Boolean> task =
        start(
            () ->
                new RequestTracker(() -> {})
                    .during(
                        () -> {
                          work.run();
                          return true;
                        }));
    try {
      task.await();
    } catch (TarnException _) {
      task.stopAfter(GRACE_PERIOD);
      task.await();
    }
  }

  private void stopAfter(Duration wait) {
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(wait);
    } catch (InterruptedException _) {
      interrupted = true;
    }
    stop();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws if this thread is interrupted or its {@link RequestTracker} is cancelled. */
  public static void checkCancelled() {
    RequestTracker.checkCancelled();
    TarnException.throwIfInterrupted();
  }

  /**
   * The outcome. The wait ends early if this thread is interrupted or its {@link RequestTracker} is
   * cancelled.
   */
  public T await() {
    while (true) {
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        RequestTracker.checkCancelled();
      } catch (ExecutionException e) {
        throw TarnException.from(Objects.requireNonNullElse(e.getCause(), e));
      } catch (CancellationException _) {
        throw cancelled();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        RequestTracker.checkCancelled();
        throw cancelled();
      }
    }
  }

  public static TarnException cancelled() {
    return new TarnException(SqlState.QUERY_CANCELLED, "The query was cancelled");
  }

  /** Interrupts the work, and does not wait for it to end. */
  public void cancel() {
    future.cancel(true);
  }

  /**
   * Like {@link #cancel}, but waits for the thread to end. Use it for work that holds memory and
   * reacts to an interrupt at once.
   */
  public void stop() {
    cancel();
    JoinableThreadFactory.joinUninterruptibly(thread, Long.MAX_VALUE);
  }
}
