package dev.tarn.runtime.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.concurrent.TimeUnit;

/**
 * The monitor that guards a pool's bookkeeping. All pools with the same {@link SharedLimits} use
 * one, because a request in one pool may free cached memory in another.
 */
final class PoolLock {
  /** How long a thread that waits for memory sleeps before it looks again. */
  static final long POLL_MILLIS = 2;

  /** Releases the lock, which the caller holds, for up to {@link #POLL_MILLIS}. */
  void waitBriefly() {
    try {
      TimeUnit.MILLISECONDS.timedWait(this, POLL_MILLIS);
    } catch (InterruptedException e) {
      throw interruptedError(e);
    }
  }

  /** Sets the thread's interrupt flag again, and returns the error that ends its query. */
  static TarnException interruptedError(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new TarnException(SqlState.QUERY_CANCELLED, "The query's thread was interrupted", cause);
  }
}
