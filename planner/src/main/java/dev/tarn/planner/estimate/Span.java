package dev.tarn.planner.estimate;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Comparison;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The least and greatest position of a column's values, or NaN where they are unknown. */
public record Span(double low, double high, boolean isDiscrete) {
  static final Span UNKNOWN = new Span(Double.NaN, Double.NaN, false);

  static Span of(Type type, @Nullable Object min, @Nullable Object max) {
    double low = position(type, min);
    double high = position(type, max);
    return Double.isFinite(high - low) && low <= high
        ? new Span(low, high, type.layout() != Layout.DOUBLE)
        : UNKNOWN;
  }

  /** A value's place on a line on which neighbouring discrete values are 1 apart, or NaN. */
  static double position(Type type, @Nullable Object value) {
    try {
      return switch (value) {
        case null -> Double.NaN;
        case BigDecimal number -> number.unscaledValue().doubleValue();
        case Number number -> number.doubleValue();
        default -> type.layout() == Layout.LONG ? (double) Values.toLong(type, value) : Double.NaN;
      };
    } catch (ArithmeticException _) {
      return Double.NaN;
    }
  }

  double width() {
    return Math.max(0, high - low + (isDiscrete ? 1 : 0));
  }

  /** The part in which a value passes a comparison with a bound. */
  Span cut(Comparison.Operator operator, double bound) {
    double step = isDiscrete ? 1 : 0;
    return switch (operator) {
      case LESS -> new Span(low, Math.min(high, bound - step), isDiscrete);
      case LESS_OR_EQUAL -> new Span(low, Math.min(high, bound), isDiscrete);
      case GREATER -> new Span(Math.max(low, bound + step), high, isDiscrete);
      default -> new Span(Math.max(low, bound), high, isDiscrete);
    };
  }

  Span union(Span other) {
    return new Span(Math.min(low, other.low), Math.max(high, other.high), isDiscrete);
  }
}
