package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;

/** A request to commit that a table's owner did not confirm. It may have been applied anyway. */
@SuppressWarnings("serial") // It never leaves this JVM.
final class CommitFailure extends RuntimeException {
  /** What is known about the request before the table is read again. */
  enum Request {
    /** It certainly had no effect. */
    WITHOUT_EFFECT,
    /** It has ended, so it was applied by now or never will be. */
    ENDED,
    /** It may still be running on a server. */
    MAY_BE_RUNNING
  }

  private final Request request;
  private final TarnException error;

  /** Takes the error to report if the commit turns out not to be applied. */
  CommitFailure(Request request, TarnException error) {
    super(error);
    this.request = request;
    this.error = error;
  }

  Request request() {
    return request;
  }

  TarnException error() {
    return error;
  }

  /** Whether the owner reported that another writer committed first. */
  boolean isLostRace() {
    return error.state() == SqlState.WRITE_CONFLICT;
  }
}
