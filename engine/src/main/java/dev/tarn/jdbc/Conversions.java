package dev.tarn.jdbc;

import dev.tarn.api.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts what {@code getObject} gives to the class that a caller asks for. */
final class Conversions {
  private static final Map<Class<?>, Function<Object, Object>> CONVERTERS =
      Map.ofEntries(
          to(Boolean.class, Conversions::toBoolean),
          to(Byte.class, value -> whole(value).byteValueExact()),
          to(Short.class, value -> whole(value).shortValueExact()),
          to(Integer.class, value -> whole(value).intValueExact()),
          to(
              Long.class,
              value ->
                  value instanceof Integer small
                      ? small.longValue()
                      : whole(value).longValueExact()),
          to(BigInteger.class, value -> whole(value).toBigInteger()),
          to(BigDecimal.class, Conversions::decimal),
          to(Float.class, Conversions::toFloat),
          to(Double.class, Conversions::toDouble),
          to(UUID.class, value -> UUID.fromString((String) value)),
          to(byte[].class, value -> ((String) value).getBytes(StandardCharsets.UTF_8)),
          to(LocalDate.class, value -> dateTime(value).toLocalDate()),
          to(LocalTime.class, value -> dateTime(value).toLocalTime()),
          to(LocalDateTime.class, Conversions::dateTime),
          to(Instant.class, value -> ((OffsetDateTime) value).toInstant()),
          to(ZonedDateTime.class, value -> ((OffsetDateTime) value).toZonedDateTime()),
          to(List.class, value -> Arrays.asList((Object[]) ((TarnArray) value).getArray())));

  private Conversions() {}

  /**
   * Converts a value. Converting a number to an integer class drops its fraction, and throws if it
   * is out of range.
   *
   * @param calendar the zone of the date classes of {@code java.sql}, or null for the JVM's
   */
  static <T> T convert(Object value, Class<T> target, @Nullable Calendar calendar)
      throws SQLException {
    if (target.isInstance(value)) {
      return target.cast(value);
    }
    try {
      Function<Object, Object> converter = CONVERTERS.get(target);
      return target.cast(
          converter == null ? toLegacy(value, target, calendar) : converter.apply(value));
    } catch (ArithmeticException _) {
      throw SqlErrors.of(
          SqlState.NUMERIC_OUT_OF_RANGE, value + " is out of range for " + target.getSimpleName());
    } catch (ClassCastException | IllegalArgumentException | DateTimeException _) {
      throw SqlErrors.of(
          SqlState.DATA_EXCEPTION,
          "The %s %s cannot be read as %s"
              .formatted(value.getClass().getSimpleName(), value, target.getSimpleName()));
    }
  }

  private static <T> Map.Entry<Class<?>, Function<Object, Object>> to(
      Class<T> target, Function<Object, T> converter) {
    return Map.entry(target, converter::apply);
  }

  private static Object toLegacy(Object value, Class<?> target, @Nullable Calendar calendar) {
    if (value instanceof OffsetDateTime point && target == Timestamp.class) {
      return Timestamp.from(point.toInstant());
    }
    LocalDateTime local =
        value instanceof OffsetDateTime point
            ? point.atZoneSameInstant(LegacyTimes.zone(calendar).toZoneId()).toLocalDateTime()
            : dateTime(value);
    if (target == Date.class) {
      return LegacyTimes.toDate(local.toLocalDate(), calendar);
    }
    return target == Time.class
        ? LegacyTimes.toTime(local.toLocalTime(), calendar)
        : LegacyTimes.toTimestamp(local, calendar);
  }

  private static LocalDateTime dateTime(Object value) {
    return switch (value) {
      case LocalDate date -> date.atStartOfDay();
      case LocalTime time -> LocalDate.EPOCH.atTime(time);
      case OffsetDateTime point -> point.toLocalDateTime();
      default -> (LocalDateTime) value;
    };
  }

  private static boolean toBoolean(Object value) {
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> decimal(value).signum() != 0;
    };
  }

  private static float toFloat(Object value) {
    double number = toDouble(value);
    if (Double.isFinite(number) && Float.isInfinite((float) number)) {
      throw new ArithmeticException("too large for a float");
    }
    return (float) number;
  }

  private static double toDouble(Object value) {
    return value instanceof Number number ? number.doubleValue() : decimal(value).doubleValue();
  }

  private static BigDecimal whole(Object value) {
    BigDecimal number = decimal(value);
    long digits = (long) number.precision() - number.scale();
    if (digits > 1000) {
      throw new ArithmeticException("too large to write out");
    }
    return digits <= 0 ? BigDecimal.ZERO : number.setScale(0, RoundingMode.DOWN);
  }

  private static BigDecimal decimal(Object value) {
    return switch (value) {
      case BigDecimal number -> number;
      case Long number -> BigDecimal.valueOf(number);
      case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
      default -> new BigDecimal(value.toString().strip());
    };
  }
}
