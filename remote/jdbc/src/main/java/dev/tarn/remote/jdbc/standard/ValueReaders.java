package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a driver's values as {@link Values} describes them. */
final class ValueReaders {
  private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

  /**
   * Reads one column of the current row. It throws an ArithmeticException for a value that does not
   * fit.
   */
  interface Reader {
    @Nullable Object read(ResultSet row, int column) throws SQLException;
  }

  /** MonetDB's intervals, each of which arrives as a number: of months, or else of seconds. */
  enum IntervalUnit {
    MONTHS,
    DAYS,
    SECONDS
  }

  private ValueReaders() {}

  static @Nullable IntervalUnit intervalUnit(int code, String name) {
    boolean numeric =
        code == Types.INTEGER
            || code == Types.BIGINT
            || code == Types.NUMERIC
            || code == Types.DECIMAL;
    return !numeric
        ? null
        : switch (name) {
          case "month_interval", "interval month", "interval year", "interval year to month" ->
              IntervalUnit.MONTHS;
          case "day_interval", "interval day" -> IntervalUnit.DAYS;
          default ->
              name.equals("sec_interval") || name.startsWith("interval ")
                  ? IntervalUnit.SECONDS
                  : null;
        };
  }

  static Interval interval(IntervalUnit unit, BigDecimal amount) {
    return switch (unit) {
      case MONTHS -> new Interval(amount.intValueExact(), 0, 0);
      case DAYS ->
          new Interval(
              0,
              amount.divideToIntegralValue(SECONDS_PER_DAY).intValueExact(),
              amount.remainder(SECONDS_PER_DAY).movePointRight(6).longValueExact());
      case SECONDS -> new Interval(0, 0, amount.movePointRight(6).longValueExact());
    };
  }

  /** A reader of a type, for a column with a JDBC type and the database's own name for it. */
  static Reader of(Type type, int code, String name) {
    if (type instanceof DecimalType decimal) {
      return present(ResultSet::getBigDecimal, number -> exact(number, decimal));
    }
    return switch ((ScalarType) type) {
      case BOOLEAN -> present(ResultSet::getBoolean, flag -> flag);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          present(ResultSet::getObject, number -> whole(number, type));
      case HUGEINT ->
          present(
              ResultSet::getString,
              text -> checkedHugeint(new BigDecimal(text).toBigIntegerExact()));
      case REAL -> present(ResultSet::getFloat, Float::doubleValue);
      case DOUBLE ->
          present(
              ResultSet::getObject,
              number ->
                  number instanceof Number known
                      ? known.doubleValue()
                      : Double.parseDouble(number.toString()));
      case BINARY -> present(ResultSet::getBytes, bytes -> bytes);
      case UUID -> present(ResultSet::getString, UUID::fromString);
      // Asked for a LocalDate, a driver that has one may still convert it through the Julian
      // calendar.
      case DATE ->
          (row, column) ->
              row.getObject(column) instanceof LocalDate date
                  ? date
                  : row.getObject(column, LocalDate.class);
      case TIME, TIME_NS -> (row, column) -> row.getObject(column, LocalTime.class);
      case TIMESTAMP, TIMESTAMP_NS -> (row, column) -> row.getObject(column, LocalDateTime.class);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          present(
              (row, column) -> row.getObject(column, OffsetDateTime.class),
              OffsetDateTime::toInstant);
      case INTERVAL ->
          present(
              ResultSet::getString,
              text ->
                  interval(Objects.requireNonNull(intervalUnit(code, name)), new BigDecimal(text)));
      default ->
          present(
              ResultSet::getString,
              text -> code == Types.CHAR || code == Types.NCHAR ? unpadded(text) : text);
    };
  }

  private interface Getter<T> {
    @Nullable T get(ResultSet row, int column) throws SQLException;
  }

  private static <T> Reader present(Getter<T> getter, Function<T, Object> conversion) {
    return (row, column) -> {
      T value = getter.get(row, column);
      return value == null || row.wasNull() ? null : conversion.apply(value);
    };
  }

  private static Long whole(Object number, Type type) {
    long value =
        number instanceof Long || number instanceof Integer || number instanceof Short
            ? ((Number) number).longValue()
            : new BigDecimal(number.toString()).longValueExact();
    return requireFit(
        value,
        type == ScalarType.BIGINT
            || value == (type == ScalarType.INTEGER ? (int) value : (short) value));
  }

  private static BigInteger checkedHugeint(BigInteger number) {
    return requireFit(number, number.bitLength() < 128);
  }

  private static BigDecimal exact(BigDecimal number, DecimalType type) {
    BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    return requireFit(scaled, scaled.precision() <= type.precision());
  }

  private static <T> T requireFit(T value, boolean fits) {
    if (!fits) {
      throw new ArithmeticException();
    }
    return value;
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
