package dev.tarn.planner.estimate;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Comparison;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The least and greatest value of a column, as numbers. They are NaN if they are unknown. */
public record ValueRange(double low, double high, boolean isDiscrete) {
  static final ValueRange UNKNOWN = new ValueRange(Double.NaN, Double.NaN, false);

  static ValueRange of(Type type, @Nullable Object min, @Nullable Object max) {
    double low = position(type, min);
    double high = position(type, max);
    return Double.isFinite(high - low) && low <= high
        ? new ValueRange(low, high, type.layout() != Layout.DOUBLE)
        : UNKNOWN;
  }

  /**
   * Maps a value to a number, so that consecutive discrete values are 1 apart. Returns NaN if the
   * value has no such number.
   */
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
  ValueRange cut(Comparison.Operator operator, double bound) {
    double step = isDiscrete ? 1 : 0;
    return switch (operator) {
      case LESS -> new ValueRange(low, Math.min(high, bound - step), isDiscrete);
      case LESS_OR_EQUAL -> new ValueRange(low, Math.min(high, bound), isDiscrete);
      case GREATER -> new ValueRange(Math.max(low, bound + step), high, isDiscrete);
      default -> new ValueRange(Math.max(low, bound), high, isDiscrete);
    };
  }

  ValueRange union(ValueRange other) {
    return new ValueRange(Math.min(low, other.low), Math.max(high, other.high), isDiscrete);
  }
}
