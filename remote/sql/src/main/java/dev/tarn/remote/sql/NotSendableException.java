package dev.tarn.remote.sql;

/** Says that something stays in Tarn. Its message names that thing, for EXPLAIN. */
public final class NotSendableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotSendableException(String what) {
    super(what, null, false, false);
  }
}
