package dev.tarn.api.type;

import dev.tarn.api.error.InvalidRequestException;

/**
 * An exact number with {@code precision} digits, of which {@code scale} are after the point. A
 * column stores it as an integer without the point.
 */
public record DecimalType(int precision, int scale) implements Type {
  public static final int MAX_PRECISION = 38;

  /** The most digits that always fit a {@code long}. */
  public static final int MAX_LONG_PRECISION = 18;

  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new InvalidRequestException(
          InvalidRequestException.Reason.INVALID_TYPE,
          "DECIMAL(%d,%d) needs a precision from 1 to 38, and a scale from 0 to the precision"
              .formatted(precision, scale));
    }
  }

  @Override
  public Layout layout() {
    return isWide() ? Layout.INT128 : Layout.LONG;
  }

  @Override
  public boolean isWide() {
    return precision > MAX_LONG_PRECISION;
  }

  @Override
  public String toString() {
    return "DECIMAL(" + precision + "," + scale + ")";
  }
}
