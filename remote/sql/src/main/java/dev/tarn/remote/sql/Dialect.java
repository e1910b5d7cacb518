package dev.tarn.remote.sql;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines which operations another engine computes exactly as Tarn does, and how to write them in
 * its SQL. Everything else is computed in Tarn. Every SQL fragment that is passed or returned can
 * be used as an operand without further parentheses.
 */
public abstract class Dialect {
  /** The parts of SQL beyond conditions, inner and left joins, EXISTS, grouping and UNION ALL. */
  public enum Feature {
    /** Computed columns, and conditions as values. */
    EXPRESSIONS,
    SORTING,
    LIMITS,
    FULL_JOINS,
    WINDOWS,
    GROUPING_SETS,
    /** An empty grouping set gives its row for an empty input too. */
    GRAND_TOTALS,
    CTES,
    /** All readers of a CTE see the same rows. */
    CTES_COMPUTED_ONCE,
    /** {@code (a, b) IN (SELECT ...)} has three values wherever it stands. */
    NULL_AWARE_IN
  }

  /** A decimal as SQL, and its type in Tarn. */
  public record DecimalOperand(String sql, DecimalType type) {}

  public abstract boolean has(Feature feature);

  /**
   * Whether the engine compares and groups values of a type as Tarn does. Values of other types are
   * only passed through.
   */
  public abstract boolean computes(Type type);

  public abstract String quote(String name);

  /** A constant of exactly this type, or null if it cannot be written. */
  protected abstract @Nullable String constant(Type type, Object value);

  /** The name of a type that this dialect {@link #computes}. */
  protected abstract String typeName(Type type);

  /** A call of one of Tarn's functions, or null. Comparisons and logic do not come here. */
  protected @Nullable String function(Call call, List<String> operands) {
    return null;
  }

  /** A cast between two types that this dialect computes, or null. */
  protected @Nullable String cast(Type from, Type to, String operand) {
    return null;
  }

  /** The quotient of two decimals, rounded once to the scale of the result, or null. */
  protected @Nullable String decimalQuotient(
      DecimalType result, DecimalOperand dividend, DecimalOperand divisor) {
    return null;
  }

  /** Wraps a value so that sorting, range conditions, min and max use Tarn's order. */
  protected String ordered(String value, Type type) {
    return value;
  }

  /** Equality with NULL as a value, in a form that a join can hash, or null. */
  protected @Nullable String notDistinct(String left, String right, Type type) {
    return null;
  }

  /** Whether {@code min} and {@code max} take a type. */
  protected boolean hasExtremes(Type type) {
    return true;
  }

  /**
   * Wraps the argument of {@code sum}, so that the sum does not overflow before Tarn's result type
   * would.
   */
  protected String summand(String value, Type type) {
    return type.layout() == Layout.DOUBLE
        ? as(ScalarType.DOUBLE, value)
        : as(new DecimalType(DecimalType.MAX_PRECISION, scale(type)), value);
  }

  /** A sum, or the result of arithmetic on decimals, as a value of the type that Tarn gives it. */
  protected String result(Type type, String value) {
    return as(type, value);
  }

  /**
   * An expression that fails with "out of range", if floating-point arithmetic gives infinity when
   * it overflows. Null if that is an error already.
   */
  protected @Nullable String outOfRange(Type type) {
    return null;
  }

  protected final String as(Type type, String value) {
    return "CAST(" + value + " AS " + typeName(type) + ")";
  }

  /** A constant, or a {@link NotSendableException}. */
  public final String literal(Type type, @Nullable Object value) {
    String text = value != null ? constant(type, value) : computes(type) ? as(type, "NULL") : null;
    if (text == null) {
      throw new NotSendableException("a constant of the type " + type);
    }
    return text;
  }

  final void require(Feature feature, String what) {
    if (!has(feature)) {
      throw new NotSendableException(what);
    }
  }

  protected static int scale(Type type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  protected static boolean isInteger(Type type) {
    return type instanceof ScalarType scalar && scalar.isInteger();
  }

  protected static boolean isExact(Type type) {
    return isInteger(type) || type instanceof DecimalType;
  }

  protected static boolean isNumber(Type type) {
    return isExact(type) || type.layout() == Layout.DOUBLE;
  }

  /** A whole or decimal number. */
  protected static String digits(Object number) {
    String text =
        number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
    return text.startsWith("-") ? "(" + text + ")" : text;
  }

  /**
   * A date or timestamp after a keyword, or null for a year that engines write in different ways.
   */
  protected static @Nullable String temporal(String keyword, Object value) {
    return switch (value) {
      case LocalDate date when isCommon(date) -> keyword + " '" + date + "'";
      case LocalDateTime time when isCommon(time.toLocalDate()) ->
          keyword + " '" + text(time) + "'";
      case Instant instant when isCommon(LocalDate.ofInstant(instant, ZoneOffset.UTC)) ->
          keyword + " '" + text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00'";
      default -> null;
    };
  }

  private static boolean isCommon(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9999;
  }

  private static String text(LocalDateTime time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }
}
