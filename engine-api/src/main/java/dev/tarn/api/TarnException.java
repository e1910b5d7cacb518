package dev.tarn.api;

import org.jspecify.annotations.Nullable;

/** The one exception that Tarn throws. Its message is written for the author of the query. */
public final class TarnException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  public TarnException(SqlState state, String message) {
    this(state, message, null);
  }

  public TarnException(SqlState state, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
  }

  /** The error for a feature that Tarn lacks, which {@code what} names. */
  public static TarnException unsupported(String what) {
    return new TarnException(SqlState.NOT_SUPPORTED, what + " is not supported");
  }

  /** Any failure as Tarn's own exception, so that none escapes without an SQLSTATE. */
  public static TarnException from(Throwable failure) {
    return switch (failure) {
      case TarnException own -> own;
      case StackOverflowError _ ->
          new TarnException(
              SqlState.STATEMENT_TOO_COMPLEX, "The statement is nested too deeply", failure);
      case OutOfMemoryError _ ->
          new TarnException(
              SqlState.OUT_OF_MEMORY, "The JVM is out of memory: " + failure.getMessage(), failure);
      default -> new TarnException(SqlState.INTERNAL_ERROR, "Internal error: " + failure, failure);
    };
  }

  /** A failure in the application's own code, which {@code what} names. */
  public static TarnException ofUserCode(String what, Throwable failure) {
    return failure instanceof TarnException own
        ? own
        : new TarnException(SqlState.USER_CODE_FAILED, what + " threw " + failure, failure);
  }

  /** The kind of failure. */
  public SqlState state() {
    return state;
  }
}
