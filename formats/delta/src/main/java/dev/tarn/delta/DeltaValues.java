package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that the log holds as text: partition values, and the bounds of files. */
final class DeltaValues {
  /** A date, with or without a time and an offset. */
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalEnd()
          .optionalStart()
          .appendOffset("+HH:MM:ss", "Z")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT);

  private static final String HIGHEST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  /** What writers append to a maximum that they have cut short. */
  private static final Pattern TIE_BREAKER =
      Pattern.compile("[\\x7f\\x{fffd}\\x{d800}-\\x{dfff}]$");

  /** Some writers pass a decimal's bounds through a double, which keeps this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private DeltaValues() {}

  /**
   * Parses a value. The zone applies to a TIMESTAMPTZ without an offset. If the zone is null, such
   * a value is rejected.
   */
  static Object parse(Type type, String text, @Nullable ZoneId zone) {
    if (type instanceof DecimalType decimal) {
      return number(text).setScale(decimal.scale(), RoundingMode.HALF_UP);
    }
    return switch (type instanceof ScalarType scalar ? scalar : ScalarType.NULL) {
      case BOOLEAN -> flag(text);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.valueOf(text);
      case REAL -> (double) Float.parseFloat(javaSpelling(text));
      case DOUBLE -> Double.valueOf(javaSpelling(text));
      case VARCHAR -> text;
      case BINARY -> text.getBytes(StandardCharsets.UTF_8);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> LocalDateTime.from(timestamp(text));
      case TIMESTAMPTZ -> instant(timestamp(text), zone);
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  /**
   * Formats a value for {@link #parse}. Returns null if there is no text from which other readers
   * would get the same value.
   */
  static @Nullable String text(Type type, Object value) {
    return switch (value) {
      case BigDecimal number -> number.toPlainString();
      case Double number when type == ScalarType.REAL -> Float.toString(number.floatValue());
      case byte[] bytes -> {
        String text = new String(bytes, StandardCharsets.UTF_8);
        yield Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8)) ? text : null;
      }
      case LocalDate date -> hasPlainYear(date) ? date.toString() : null;
      case LocalDateTime time -> format(time, "uuuu-MM-dd HH:mm:ss.SSSSSS");
      // Without the zone, Spark would read it in its session's.
      case Instant time ->
          format(LocalDateTime.ofInstant(time, ZoneOffset.UTC), "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'");
      default -> value.toString();
    };
  }

  /** A time in a pattern, or null if its year does not have four digits. */
  static @Nullable String format(LocalDateTime time, String pattern) {
    return hasPlainYear(time.toLocalDate())
        ? DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time)
        : null;
  }

  private static boolean hasPlainYear(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9999;
  }

  private static BigDecimal number(String text) {
    BigDecimal number = new BigDecimal(text);
    if (Math.abs((long) number.scale()) > 2 * DecimalType.MAX_PRECISION) {
      throw new IllegalArgumentException(text);
    }
    return number;
  }

  private static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(text);
    }
    return Boolean.parseBoolean(text);
  }

  private static String javaSpelling(String number) {
    return number.replaceFirst("(?i)inf$", "Infinity");
  }

  private static TemporalAccessor timestamp(String text) {
    return TIMESTAMP.parse(text.replace(' ', 'T'));
  }

  private static Instant instant(TemporalAccessor time, @Nullable ZoneId zone) {
    return zone == null || time.isSupported(ChronoField.OFFSET_SECONDS)
        ? OffsetDateTime.from(time).toInstant()
        : LocalDateTime.from(time).atZone(zone).toInstant();
  }

  /** A value that is surely not above any in the file, or null. */
  static @Nullable Object lowerBound(Type type, JsonNode recorded) {
    return switch (bound(type, recorded)) {
      // The column may have been a REAL, whose shortest text reads as another DOUBLE.
      case Double number ->
          number.isNaN() ? null : (Object) Math.min(number, (double) number.floatValue());
      case BigDecimal number -> number.subtract(error(number));
      case String text -> TIE_BREAKER.matcher(text).replaceFirst("");
      case LocalDateTime time -> time.getYear() < 1970 ? time.minusNanos(1_000_000) : time;
      case Instant time -> time.minus(offsetError(time));
      case Object exact -> exact;
      case null -> null;
    };
  }

  /** A value that is surely not below any in the file, or null. */
  static @Nullable Object upperBound(Type type, JsonNode recorded) {
    return switch (bound(type, recorded)) {
      // Some writers leave out NaN, which is above every number.
      case Double _ -> null;
      case BigDecimal number -> number.add(error(number));
      case String text -> TIE_BREAKER.matcher(text).replaceFirst("") + HIGHEST_CHARACTER;
      // Timestamps are cut to milliseconds.
      case LocalDateTime time -> time.plusNanos(999_000);
      case Instant time -> time.plusNanos(999_000).plus(offsetError(time));
      case Object exact -> exact;
      case null -> null;
    };
  }

  /**
   * Spark writes a bound in its session's zone, and cuts the seconds off the offset, which some
   * zones had until 1972. Before 1900, the offsets of its legacy calendar can differ by up to a
   * day.
   */
  private static Duration offsetError(Instant time) {
    int year = time.atOffset(ZoneOffset.UTC).getYear();
    return year <= 1900 ? Duration.ofDays(1) : Duration.ofMinutes(year <= 1972 ? 1 : 0);
  }

  private static BigDecimal error(BigDecimal number) {
    return number.precision() <= DOUBLE_DIGITS
        ? BigDecimal.ZERO
        : number.ulp().scaleByPowerOfTen(number.precision() - DOUBLE_DIGITS);
  }

  private static @Nullable Object bound(Type type, JsonNode recorded) {
    return type == ScalarType.BINARY || !recorded.isValueNode() || recorded.isNull()
        ? null
        : bound(type, recorded.asText());
  }

  /** A value in a file's statistics, or null if it does not parse or depends on an unknown zone. */
  static @Nullable Object bound(Type type, String text) {
    try {
      return parse(type, text, null);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
      return null;
    }
  }
}
