package dev.tarn.testkit;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values in a form that does not depend on the driver: null, {@code BigDecimal} for exact numbers,
 * {@code Double}, {@code Float}, a list for anything nested, and text for the rest.
 */
final class Cells {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-6;
  private static final double NEGLIGIBLE = 1e-12;

  private Cells() {}

  static @Nullable Object read(ResultSet result, int column, int jdbcType) throws SQLException {
    return neutral(
        switch (jdbcType) {
          case Types.DATE -> result.getObject(column, LocalDate.class);
          case Types.TIME -> result.getObject(column, LocalTime.class);
          case Types.TIMESTAMP -> result.getObject(column, LocalDateTime.class);
          case Types.TIMESTAMP_WITH_TIMEZONE -> result.getObject(column, OffsetDateTime.class);
          default -> result.getObject(column);
        });
  }

  private static @Nullable Object neutral(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Double _, Float _ -> value;
      case Number exact -> new BigDecimal(exact.toString());
      case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
      case Blob blob ->
          neutral(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
      case java.sql.Date date -> neutral(date.toLocalDate());
      case java.sql.Time time -> neutral(time.toLocalTime());
      case Timestamp time -> neutral(time.toLocalDateTime());
      case OffsetDateTime time ->
          neutral(LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC));
      // The engines disagree, harmlessly, on which functions of a date give a timestamp.
      case LocalDateTime time when time.toLocalTime().equals(LocalTime.MIDNIGHT) ->
          neutral(time.toLocalDate());
      case Array array -> neutral(array.getArray());
      case Struct struct -> neutral(struct.getAttributes());
      case Object[] items -> neutralItems(Arrays.asList(items));
      case List<?> items -> neutralItems(items);
      case Map.Entry<?, ?> entry -> neutralItems(Arrays.asList(entry.getKey(), entry.getValue()));
      case Map<?, ?> map -> neutralItems(map.entrySet()).stream().sorted(Cells::compare).toList();
      default -> value.toString();
    };
  }

  private static List<@Nullable Object> neutralItems(Collection<?> items) throws SQLException {
    List<@Nullable Object> neutral = new ArrayList<>();
    for (Object item : items) {
      neutral.add(neutral(item));
    }
    return neutral;
  }

  /** An exact number must be met exactly, and a floating-point one nearly. */
  static boolean matches(@Nullable Object actual, @Nullable Object expected) {
    if (actual instanceof Number number
        && (expected instanceof Double || expected instanceof Float)) {
      double found = number.doubleValue();
      double wanted = ((Number) expected).doubleValue();
      double tolerance = expected instanceof Float ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
      return Double.isFinite(wanted)
          ? Math.abs(found - wanted) <= tolerance * Math.abs(wanted) + NEGLIGIBLE
          : Double.compare(found, wanted) == 0;
    }
    if (actual instanceof List<?> found && expected instanceof List<?> wanted) {
      return found.size() == wanted.size()
          && IntStream.range(0, found.size()).allMatch(i -> matches(found.get(i), wanted.get(i)));
    }
    return compare(actual, expected) == 0;
  }

  /** A total order, in which numbers that differ by rounding alone are nearly always equal. */
  static int compareRoughly(@Nullable Object left, @Nullable Object right) {
    return compare(rounded(left), rounded(right));
  }

  private static @Nullable Object rounded(@Nullable Object value) {
    return switch (value) {
      case Number number -> Math.abs(number.doubleValue()) < NEGLIGIBLE ? 0f : number.floatValue();
      case List<?> items -> items.stream().<@Nullable Object>map(Cells::rounded).toList();
      case null, default -> value;
    };
  }

  /** A total order. */
  static int compare(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Number first && right instanceof Number second) {
      return isFinite(first) && isFinite(second)
          ? new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString()))
          : Double.compare(first.doubleValue(), second.doubleValue());
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return Arrays.compare(first.toArray(), second.toArray(), Cells::compare);
    }
    if (left instanceof String first && right instanceof String second) {
      return first.compareTo(second);
    }
    return Integer.compare(kind(left), kind(right));
  }

  private static boolean isFinite(Number number) {
    return Double.isFinite(number.doubleValue());
  }

  private static int kind(@Nullable Object value) {
    return switch (value) {
      case null -> 0;
      case Number _ -> 1;
      case String _ -> 2;
      default -> 3;
    };
  }
}
