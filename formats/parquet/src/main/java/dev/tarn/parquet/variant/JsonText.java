package dev.tarn.parquet.variant;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes single values as JSON. Those for which JSON has no type become strings. */
final class JsonText {
  private JsonText() {}

  /** Appends a value that is not nested, as {@link Values} describes it. */
  static void scalar(StringBuilder json, @Nullable Object value) {
    switch (value) {
      case null -> json.append("null");
      case Boolean _, Long _, BigInteger _ -> json.append(value);
      case BigDecimal number -> json.append(number.toPlainString());
      case Number number when Double.isFinite(number.doubleValue()) -> json.append(number);
      case byte[] bytes -> string(json, Base64.getEncoder().encodeToString(bytes));
      case LocalTime time -> string(json, DateTimeFormatter.ISO_LOCAL_TIME.format(time));
      case LocalDateTime time -> string(json, timestamp(time));
      case Instant time ->
          string(json, timestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC)) + "+00:00");
      default -> string(json, value.toString());
    }
  }

  private static String timestamp(LocalDateTime time) {
    return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /**
   * Appends an object, whose fields {@code source} gives as names and actions that append their
   * values.
   */
  static void object(StringBuilder json, Consumer<BiConsumer<String, Runnable>> source) {
    json.append('{');
    int start = json.length();
    source.accept(
        (name, value) -> {
          json.append(json.length() == start ? "" : ",");
          string(json, name);
          json.append(':');
          value.run();
        });
    json.append('}');
  }

  static void array(StringBuilder json, int length, IntConsumer appendElement) {
    json.append('[');
    for (int i = 0; i < length; i++) {
      json.append(i == 0 ? "" : ",");
      appendElement.accept(i);
    }
    json.append(']');
  }

  static void string(StringBuilder json, String text) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '"', '\\' -> json.append('\\').append(next);
        case '\n' -> json.append("\\n");
        case '\r' -> json.append("\\r");
        case '\t' -> json.append("\\t");
        default -> {
          if (next < ' ') {
            json.append("\\u%04x".formatted((int) next));
          } else {
            json.append(next);
          }
        }
      }
    }
    json.append('"');
  }
}
