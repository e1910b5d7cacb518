package dev.tarn.exec.function;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Converts single integers and decimals while a query is planned. */
public final class ExactValues {
  private ExactValues() {}

  /**
   * The number as a value of another exact type, or null if that type cannot hold it so rounded.
   */
  public static @Nullable Object convert(Object number, Type type, RoundingMode rounding) {
    BigDecimal value =
        number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    int scale = ExactNumbers.scale(type);
    if (rounding == RoundingMode.UNNECESSARY && value.stripTrailingZeros().scale() > scale) {
      return null;
    }
    BigInteger digits = value.setScale(scale, rounding).unscaledValue();
    if (digits.bitLength() > 127) {
      return null;
    }
    Int128 slot = new Int128().set(digits);
    if (!slot.fits(type)) {
      return null;
    }
    return type.isWide()
        ? Values.fromInt128(type, slot.low(), slot.high())
        : Values.fromLong(type, slot.low());
  }
}
