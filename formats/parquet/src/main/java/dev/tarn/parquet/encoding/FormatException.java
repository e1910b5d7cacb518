package dev.tarn.parquet.encoding;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;

/**
 * An error in a file's contents, raised by code that does not know the file's name. A caller adds
 * the name with {@link #inFile} or {@link #inColumn}.
 */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  public FormatException(SqlState state, String cause) {
    super(cause);
    this.state = state;
  }

  public static FormatException damaged(String cause) {
    return new FormatException(SqlState.DATA_CORRUPTED, cause);
  }

  public static FormatException unsupported(String what) {
    return new FormatException(SqlState.NOT_SUPPORTED, what + " is not supported");
  }

  public static void check(boolean holds, String causeIfNot) {
    if (!holds) {
      throw damaged(causeIfNot);
    }
  }

  /** The error for users. */
  public TarnException inFile(String location) {
    return new TarnException(state, "Cannot read '%s': %s".formatted(location, getMessage()), this);
  }

  /** The error for users. */
  public TarnException inColumn(String location, String column) {
    return new TarnException(
        state,
        "Cannot read '%s': in the column \"%s\", %s".formatted(location, column, getMessage()),
        this);
  }
}
