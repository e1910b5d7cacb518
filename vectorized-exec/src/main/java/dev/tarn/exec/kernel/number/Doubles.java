package dev.tarn.exec.kernel.number;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Rounding of doubles. */
public final class Doubles {
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, 309).mapToDouble(power -> Math.pow(10, power)).toArray();

  private Doubles() {}

  /** Ten to a power that is not negative, or infinity. */
  public static double powerOfTen(long power) {
    return POWERS_OF_TEN[(int) Math.min(power, POWERS_OF_TEN.length - 1)];
  }

  public static double roundHalfAway(double value) {
    double whole = truncate(value);
    return Math.abs(value - whole) >= 0.5 ? whole + Math.signum(value) : whole;
  }

  public static double truncate(double value) {
    return Math.copySign(Math.floor(Math.abs(value)), value);
  }

  /** Applies a rounding to whole numbers at some digits after the point, or before if negative. */
  public static double round(double value, long digits, DoubleUnaryOperator rounding) {
    double factor = powerOfTen(Math.abs(Math.max(digits, -Long.MAX_VALUE)));
    double rounded =
        digits >= 0
            ? rounding.applyAsDouble(value * factor) / factor
            : rounding.applyAsDouble(value / factor) * factor;
    return Double.isFinite(rounded) ? rounded : digits < 0 && Double.isFinite(value) ? 0 : value;
  }
}
