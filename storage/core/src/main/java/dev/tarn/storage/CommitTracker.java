package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the outcome of one write's commit, and makes the statement's result follow from that
 * outcome and not from whichever exception was thrown.
 *
 * <p>A format wraps all the work of its commit in {@link #run}. Inside that, it passes the one
 * request that makes the change visible to {@link #attempt}, together with a way to look at the
 * table if the request fails.
 */
public final class CommitTracker {
  private final String target;
  private volatile CommitOutcome outcome = CommitOutcome.NOT_APPLIED;

  /** Takes the name or location that errors give for what is being written. */
  public CommitTracker(String target) {
    this.target = target;
  }

  public CommitOutcome outcome() {
    return outcome;
  }

  /**
   * Runs a whole commit. It returns normally if the commit was applied, even if the work failed
   * after that.
   *
   * @throws TarnException with {@link SqlState#COMMIT_UNKNOWN} if the outcome is unknown, and with
   *     any other state only if the commit was not applied
   */
  public void run(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error failure) {
      if (outcome == CommitOutcome.UNKNOWN) {
        throw unknown(TarnException.from(failure));
      } else if (outcome == CommitOutcome.NOT_APPLIED) {
        throw notApplied(TarnException.from(failure));
      }
    }
  }

  /**
   * Sends the request that makes the change visible, unless the statement is cancelled already. A
   * cancel or an interrupt that comes later leaves the request a moment to finish, so that its
   * outcome is known whenever the server responds.
   *
   * @param findOutcome finds out the outcome after the request has failed. If it throws, the
   *     outcome is unknown.
   * @throws RuntimeException the request's own failure, unless the commit was applied
   */
  public void attempt(Runnable request, Function<RuntimeException, CommitOutcome> findOutcome) {
    Task.checkCancelled();
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    outcome = CommitOutcome.UNKNOWN;
    try {
      Task.runToEnd(
          () -> {
            try {
              request.run();
              outcome = CommitOutcome.APPLIED;
            } catch (RuntimeException e) {
              failure.set(e);
              outcome = findOutcome.apply(e);
            }
          });
    } catch (TarnException e) {
      failure.compareAndSet(null, e);
    }
    if (outcome != CommitOutcome.APPLIED) {
      throw Objects.requireNonNull(failure.get());
    }
  }

  /** Records the outcome of earlier attempts, once reading the table again has revealed it. */
  public void settle(CommitOutcome found) {
    outcome = found;
  }

  /** The outcome that a failure of {@link NewFile#commit} implies for that file. */
  public static CommitOutcome outcomeOfFile(RuntimeException failure) {
    return failure instanceof TarnException own && own.state() != SqlState.COMMIT_UNKNOWN
        ? CommitOutcome.NOT_APPLIED
        : CommitOutcome.UNKNOWN;
  }

  private TarnException unknown(TarnException failure) {
    return new TarnException(
        SqlState.COMMIT_UNKNOWN,
        "It is unknown whether the change to '%s' took effect, or still will. Look at it before you repeat the statement. %s"
            .formatted(Urls.shown(target), failure.getMessage()),
        failure);
  }

  /**
   * The error to report for a write that failed without changing anything. An interrupt makes I/O
   * fail in many ways, and all are reported as a cancelled statement. An unknown outcome for a
   * single file does not matter, since no commit refers to that file.
   */
  public static TarnException notApplied(TarnException failure) {
    if (failure.state() == SqlState.QUERY_CANCELLED) {
      return failure;
    }
    if (Thread.currentThread().isInterrupted()
        || Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(InterruptedException.class::isInstance)) {
      return new TarnException(
          SqlState.QUERY_CANCELLED, "The statement was interrupted, and changed nothing", failure);
    }
    if (failure.state() != SqlState.COMMIT_UNKNOWN) {
      return failure;
    }
    return failure.getCause() instanceof TarnException cause
        ? notApplied(cause)
        : new TarnException(SqlState.IO_ERROR, String.valueOf(failure.getMessage()), failure);
  }
}
