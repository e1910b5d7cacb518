package dev.tarn.remote.split;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates the errors of other engines into Tarn's. */
public final class RemoteErrors {
  private RemoteErrors() {}

  /** Tarn's state with the same SQLSTATE, or else one of its class. */
  public static SqlState state(@Nullable String reported) {
    String code = Objects.requireNonNullElse(reported, "");
    if (code.startsWith("08") || code.startsWith("57P")) {
      return SqlState.CONNECTION_LOST;
    }
    for (SqlState state : SqlState.values()) {
      if (state.code().equals(code)) {
        return state;
      }
    }
    return switch (code.substring(0, Math.min(2, code.length()))) {
      case "22" -> SqlState.DATA_EXCEPTION;
      case "23" -> SqlState.CONSTRAINT_VIOLATION;
      case "28" -> SqlState.ACCESS_DENIED;
      case "40" -> SqlState.WRITE_CONFLICT;
      case "42" -> SqlState.SYNTAX_ERROR;
      default -> SqlState.IO_ERROR;
    };
  }

  /**
   * The error for a value that a column's type in Tarn cannot hold, with advice or an empty text.
   */
  public static TarnException valueDoesNotFit(Field column, String value, String advice) {
    return new TarnException(
        SqlState.NUMERIC_OUT_OF_RANGE,
        "The column \"%s\" is read as %s, but has %s, which that type cannot hold%s"
            .formatted(column.name(), column.type(), value, advice.isEmpty() ? "" : ". " + advice));
  }
}
