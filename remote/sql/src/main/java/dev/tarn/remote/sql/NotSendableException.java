package dev.tarn.remote.sql;

/** Thrown when a part of a plan cannot be pushed down. The message names that part, for EXPLAIN. */
public final class NotSendableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotSendableException(String what) {
    super(what, null, false, false);
  }
}
