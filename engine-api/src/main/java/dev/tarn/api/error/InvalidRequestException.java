package dev.tarn.api.error;

/**
 * Thrown when a type, a column or a table is asked for something that it cannot do, such as a
 * DECIMAL with 50 digits. The engine reports it as a {@code TarnException} with the same message.
 * An application sees it only if it calls those classes directly.
 */
public final class InvalidRequestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What is wrong with the request. This decides the SQLSTATE that the engine reports. */
  public enum Reason {
    /** The table does not support the operation (0A000). */
    NOT_SUPPORTED,
    /** A type has impossible parameters (22023). */
    INVALID_TYPE,
    /** A value does not fit its type (22003). */
    OUT_OF_RANGE,
    /** A column would have too many values (54000). */
    TOO_LARGE
  }

  private final Reason reason;

  public InvalidRequestException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns the error for an operation that is not supported, which {@code what} names. */
  public static InvalidRequestException unsupported(String what) {
    return new InvalidRequestException(Reason.NOT_SUPPORTED, what + " is not supported");
  }

  /** Returns what is wrong with the request. */
  public Reason reason() {
    return reason;
  }
}
