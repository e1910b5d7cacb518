package dev.tarn.remote.spark;

import static dev.tarn.api.type.DecimalType.MAX_PRECISION;

import dev.tarn.api.type.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * The types to which the operands of a division are cast, so that Spark rounds the quotient where
 * Tarn does. Spark rounds correctly, at a scale that it works out from those types. Casting its
 * result instead would round twice.
 */
record SparkDivision(DecimalType dividend, DecimalType divisor) {
  private static final int LEAST_SCALE = 6;

  /** The minimum number of integer digits that a dividend keeps, if its type has that many. */
  private static final int LEAST_WHOLE_DIGITS = 28;

  /** Types that hold the operands and give the scale of the result, or null if there are none. */
  static @Nullable SparkDivision withResultScale(
      DecimalType result, DecimalType dividend, DecimalType divisor) {
    for (int added = 0; divisor.precision() + added <= MAX_PRECISION; added++) {
      DecimalType finer = new DecimalType(divisor.precision() + added, divisor.scale() + added);
      SparkDivision types = withDivisorScale(result, dividend, finer);
      if (types != null) {
        return types;
      }
    }
    return null;
  }

  /**
   * Like {@link #withResultScale}, among the types that leave the scale of the divisor as it is.
   */
  private static @Nullable SparkDivision withDivisorScale(
      DecimalType result, DecimalType dividend, DecimalType divisor) {
    int leastWhole = Math.clamp(wholeDigits(dividend), 1, LEAST_WHOLE_DIGITS);
    for (int whole = MAX_PRECISION - dividend.scale(); whole >= leastWhole; whole--) {
      for (int scale = dividend.scale(); whole + scale <= MAX_PRECISION; scale++) {
        for (int precision = divisor.precision(); precision <= MAX_PRECISION; precision++) {
          SparkDivision types =
              new SparkDivision(
                  new DecimalType(whole + scale, scale),
                  new DecimalType(precision, divisor.scale()));
          if (types.resultScale() == result.scale()) {
            return types;
          }
        }
      }
    }
    return null;
  }

  /** Spark's rule when {@code allowPrecisionLoss} is off. */
  private int resultScale() {
    int whole = Math.min(wholeDigits(dividend) + divisor.scale(), MAX_PRECISION);
    int scale = Math.clamp(dividend.scale() + divisor.precision() + 1L, LEAST_SCALE, MAX_PRECISION);
    int excess = whole + scale - MAX_PRECISION;
    return excess > 0 ? scale - (excess / 2 + 1) : scale;
  }

  private static int wholeDigits(DecimalType type) {
    return type.precision() - type.scale();
  }
}
