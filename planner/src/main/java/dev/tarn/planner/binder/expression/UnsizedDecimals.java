package dev.tarn.planner.binder.expression;

import static dev.tarn.exec.kernel.ExactNumbers.UNSIZED_DECIMAL;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.exec.kernel.cast.FloatingToDecimal;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The meaning of a cast to {@code numeric} without a size, which keeps its value's digits. */
final class UnsizedDecimals {
  private UnsizedDecimals() {}

  /**
   * Returns a decimal type with just the operand's digits, if those are known. Otherwise returns
   * the unsized decimal.
   */
  static DecimalType typeFor(Rex operand) {
    if (TypeRules.isExact(operand.type()) || operand.type() == ScalarType.BOOLEAN) {
      return TypeRules.asDecimal(operand.type());
    }
    BigDecimal value = operand instanceof Literal literal ? digits(literal) : null;
    if (value == null) {
      return UNSIZED_DECIMAL;
    }
    int scale = Math.max(value.scale(), 0);
    long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
    return precision > DecimalType.MAX_PRECISION
        ? UNSIZED_DECIMAL
        : new DecimalType(Math.max((int) precision, 1), scale);
  }

  /** A floating-point literal as the decimal that it stands for. Anything else stays as it is. */
  static Rex exactForm(Rex operand) {
    BigDecimal value =
        operand instanceof Literal literal && literal.type().layout() == Layout.DOUBLE
            ? digits(literal)
            : null;
    DecimalType type = typeFor(operand);
    return value == null || type.equals(UNSIZED_DECIMAL)
        ? operand
        : new Literal(type, value.setScale(type.scale()));
  }

  private static @Nullable BigDecimal digits(Literal literal) {
    return switch (literal.value()) {
      case Double number when Double.isFinite(number) ->
          new FloatingToDecimal(literal.type()).significantDigits(number);
      case String text -> parse(text);
      case null, default -> null;
    };
  }

  /**
   * Parses a number, or returns null. In that case the cast itself reads the text or reports the
   * error.
   */
  private static @Nullable BigDecimal parse(String text) {
    String numeral = text.strip();
    try {
      return numeral.length() > 2 * DecimalType.MAX_PRECISION ? null : new BigDecimal(numeral);
    } catch (NumberFormatException _) {
      return null;
    }
  }

  /**
   * The arguments of {@code round}. In {@code round(x::numeric, 2)} the user asks for the rounding,
   * so the cast goes straight to that scale, and takes values with any number of further digits.
   */
  static List<Rex> forRounding(List<Rex> arguments) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      return arguments;
    }
    Object digits =
        arguments.size() == 1
            ? (Object) 0L
            : arguments.getLast() instanceof Literal literal ? literal.value() : null;
    if (digits instanceof Long scale
        && scale >= 0
        && scale <= DecimalType.MAX_PRECISION
        && arguments.getFirst() instanceof Call cast
        && (cast.form() == Call.Form.CAST || cast.form() == Call.Form.TRY_CAST)
        && cast.type().equals(UNSIZED_DECIMAL)
        && !TypeRules.isExact(cast.operand(0).type())) {
      Type rounded = new DecimalType(DecimalType.MAX_PRECISION, scale.intValue());
      return List.of(new Call(cast.form(), rounded, cast.operands()), Literal.bigint(scale));
    }
    return arguments;
  }
}
