package dev.tarn.remote.sql;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.InternalFunctions;
import dev.tarn.exec.kernel.time.DatePart;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that PostgreSQL and Spark write alike, and compute as Tarn does. */
public abstract class CommonFunctionsDialect extends Dialect {
  /**
   * The largest string position that is sent. The sum of two such numbers still fits in 32 bits.
   */
  private static final long LARGEST_POSITION = 1 << 29;

  /** The quotient of two integers, cut towards zero, or null. */
  protected abstract @Nullable String quotient(Type type, String left, String right);

  /** The product of two decimals, rounded to a scale below the sum of theirs, or null. */
  protected abstract @Nullable String roundedProduct(int scale, String left, String right);

  /** A field of a date or of a timestamp without a zone, as a number, or null. */
  protected abstract @Nullable String extract(DatePart part, String value);

  /** Whether the engine reads a pattern of LIKE as Tarn does. */
  protected abstract boolean readsPattern(String pattern);

  @Override
  protected @Nullable String function(Call call, List<String> operands) {
    if (operands.isEmpty()) {
      return null;
    }
    if (Lists.all(call.operands(), operand -> isNumber(operand.type()))) {
      String arithmetic = arithmetic(call, operands);
      if (arithmetic != null) {
        return arithmetic;
      }
    }
    String first = operands.getFirst();
    Type type = call.operand(0).type();
    return switch (call.name()) {
      case "nullif" -> call("nullif", operands);
      case "greatest", "least" ->
          operands.size() == 1
              ? first
              : call(call.name(), Lists.map(operands, each -> ordered(each, type)));
      case "date_part" -> datePart(call, operands);
      case "date_trunc" -> truncation(call, operands);
      case "year",
          "quarter",
          "month",
          "week",
          "day",
          "hour",
          "minute",
          "dayofweek",
          "isodow",
          "dayofyear" ->
          field(call, DatePart.named(call.name()), type, first);
      case "+", "-" ->
          type == ScalarType.TIMESTAMP && call.operand(1).type() == ScalarType.INTERVAL
              ? infix(call.name(), operands)
              : null;
      default -> type == ScalarType.VARCHAR ? text(call, operands) : null;
    };
  }

  private @Nullable String arithmetic(Call call, List<String> operands) {
    Type type = call.type();
    String first = operands.getFirst();
    String result =
        switch (call.name()) {
          case "+", "-" ->
              operands.size() == 1
                  ? "(" + call.name() + " " + first + ")"
                  : infix(call.name(), operands);
          case "*" ->
              scale(type) == scale(call.operand(0).type()) + scale(call.operand(1).type())
                  ? infix("*", operands)
                  : roundedProduct(scale(type), first, operands.get(1));
          case "/" -> division(call, operands);
          case InternalFunctions.ALIGN_DECIMAL -> first;
          case "%" -> isExact(type) ? infix("%", operands) : null;
          case "abs" -> call("abs", operands);
          case "round", "floor", "ceil" ->
              type instanceof DecimalType ? rounding(call, first) : null;
          default -> null;
        };
    return result != null && (type instanceof DecimalType || type.isWide())
        ? result(type, result)
        : result;
  }

  private @Nullable String division(Call call, List<String> operands) {
    Type type = call.type();
    if (type instanceof DecimalType result) {
      String factor = exactReciprocal(call);
      if (factor != null) {
        return infix("*", List.of(operands.getFirst(), factor));
      }
      return decimalQuotient(
          result,
          new DecimalOperand(operands.get(0), (DecimalType) call.operand(0).type()),
          new DecimalOperand(operands.get(1), (DecimalType) call.operand(1).type()));
    }
    if (isInteger(type)) {
      return quotient(type, operands.get(0), operands.get(1));
    }
    return type == ScalarType.DOUBLE ? infix("/", operands) : null;
  }

  /** What to multiply by in place of dividing by a constant, if that needs no rounding, or null. */
  private @Nullable String exactReciprocal(Call division) {
    if (!(constant(division, 1) instanceof BigDecimal divisor) || divisor.signum() == 0) {
      return null;
    }
    int scale = scale(division.type()) - scale(division.operand(0).type());
    if (scale < 0) {
      return null;
    }
    BigDecimal factor = BigDecimal.ONE.divide(divisor, scale, RoundingMode.DOWN);
    int precision = Math.max(factor.precision(), scale);
    return factor.multiply(divisor).compareTo(BigDecimal.ONE) == 0
            && precision <= DecimalType.MAX_PRECISION
        ? literal(new DecimalType(precision, scale), factor)
        : null;
  }

  private static @Nullable String rounding(Call call, String value) {
    if (call.operands().size() == 1) {
      return call.name() + "(" + value + ")";
    }
    Long digits = position(call, 1, 0);
    return call.is("round") && digits != null && digits <= scale(call.operand(0).type())
        ? "round(" + value + ", " + digits + ")"
        : null;
  }

  private @Nullable String text(Call call, List<String> operands) {
    String text = operands.getFirst();
    return switch (call.name()) {
      case "||" -> infix("||", operands);
      case "length", "octet_length" -> as(ScalarType.BIGINT, call(call.name(), operands));
      case "like" ->
          operands.size() == 2
                  && constant(call, 1) instanceof String pattern
                  && readsPattern(pattern)
              ? infix("LIKE", operands)
              : null;
      case "strpos" -> as(ScalarType.BIGINT, "position(" + operands.get(1) + " IN " + text + ")");
      case "contains" -> "(position(" + operands.get(1) + " IN " + text + ") > 0)";
      case "trim", "ltrim", "rtrim" -> operands.size() == 1 ? call(call.name(), operands) : null;
      case "replace" -> call("replace", operands);
      case "left", "right" ->
          position(call, 1, 0) == null
              ? null
              : call.name() + "(" + text + ", " + constant(call, 1) + ")";
      case "substring" -> substring(call, text);
      default -> null;
    };
  }

  private static @Nullable String substring(Call call, String text) {
    Long start = position(call, 1, 1);
    if (start == null) {
      return null;
    }
    if (call.operands().size() == 2) {
      return "substr(" + text + ", " + start + ")";
    }
    Long count = position(call, 2, 0);
    return count == null ? null : "substr(" + text + ", " + start + ", " + count + ")";
  }

  private @Nullable String datePart(Call call, List<String> operands) {
    DatePart part = part(call);
    return part == null ? null : field(call, part, call.operand(1).type(), operands.get(1));
  }

  /** What depends on the session's zone stays in Tarn, since engines differ in their zone rules. */
  private @Nullable String field(Call call, DatePart part, Type type, String value) {
    boolean local = type == ScalarType.DATE || type == ScalarType.TIMESTAMP;
    String timed =
        part == DatePart.HOUR || part == DatePart.MINUTE ? as(ScalarType.TIMESTAMP, value) : value;
    String number = local && call.type() == ScalarType.BIGINT ? extract(part, timed) : null;
    return number == null ? null : as(ScalarType.BIGINT, number);
  }

  private @Nullable String truncation(Call call, List<String> operands) {
    DatePart unit = part(call);
    if (unit == null || call.operand(1).type() != ScalarType.TIMESTAMP) {
      return null;
    }
    return switch (unit) {
      case YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND ->
          as(call.type(), "date_trunc('" + unit + "', " + operands.get(1) + ")");
      default -> null;
    };
  }

  private static @Nullable DatePart part(Call call) {
    return constant(call, 0) instanceof String name
        ? Arrays.stream(DatePart.values())
            .filter(part -> part.name().equalsIgnoreCase(name))
            .findAny()
            .orElse(null)
        : null;
  }

  @Override
  protected @Nullable String cast(Type from, Type to, String operand) {
    if (isExact(from) && isExact(to)) {
      return as(
          to, scale(to) < scale(from) ? "round(" + operand + ", " + scale(to) + ")" : operand);
    }
    if (isExact(from) && to == ScalarType.REAL) {
      return as(to, as(ScalarType.DOUBLE, operand));
    }
    boolean same =
        (isNumber(from) && to == ScalarType.DOUBLE)
            || (isExact(from) && to == ScalarType.VARCHAR)
            || (from == ScalarType.BOOLEAN
                && (to == ScalarType.INTEGER || to == ScalarType.VARCHAR))
            || (from == ScalarType.DATE && to == ScalarType.TIMESTAMP)
            || (from == ScalarType.TIMESTAMP && to == ScalarType.DATE);
    return same ? as(to, operand) : null;
  }

  /** The value of an operand that is a literal, or null. */
  protected static @Nullable Object constant(Call call, int operand) {
    return call.operand(operand) instanceof Literal literal ? literal.value() : null;
  }

  private static @Nullable Long position(Call call, int operand, long least) {
    return constant(call, operand) instanceof Long number
            && number >= least
            && number <= LARGEST_POSITION
        ? number
        : null;
  }

  protected static String call(String name, List<String> operands) {
    return name + "(" + String.join(", ", operands) + ")";
  }

  protected static String infix(String operator, List<String> operands) {
    return "(" + String.join(" " + operator + " ", operands) + ")";
  }
}
