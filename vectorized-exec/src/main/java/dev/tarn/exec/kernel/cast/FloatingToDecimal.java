package dev.tarn.exec.kernel.cast;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.number.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Reads a floating-point number as the decimal that it stands for. As in PostgreSQL, that is its
 * first 15 significant digits, or 6 for a REAL. So 2.675 rounds to 2.68, although the nearest
 * double is slightly below 2.675. A type that asks for more digits gets those that the number
 * prints with.
 */
public final class FloatingToDecimal {
  private static final int DOUBLE_DIGITS = 15;
  private static final int REAL_DIGITS = 6;

  /** Powers of ten up to here are exact as doubles. */
  private static final int EXACT_POWER = 22;

  private final boolean isReal;
  private final int reliableDigits;

  public FloatingToDecimal(Type from) {
    isReal = from == ScalarType.REAL;
    reliableDigits = isReal ? REAL_DIGITS : DOUBLE_DIGITS;
  }

  /** The reliable digits of a finite number, without zeros at the end. */
  public BigDecimal significantDigits(double value) {
    return new BigDecimal(value)
        .round(new MathContext(reliableDigits, RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  /**
   * Sets {@code result} to the digits of a finite number at the scale of a type. A numeric without
   * a size asks for no particular digits, so it gets only the reliable ones.
   */
  void convert(double value, DecimalType type, Int128 result) {
    int scale = type.scale();
    double scaled = Math.abs(value) * Doubles.powerOfTen(scale);
    boolean unsized = type.equals(ExactNumbers.UNSIZED_DECIMAL);
    boolean dropsDigits = scaled < Doubles.powerOfTen(reliableDigits - 1);
    if (dropsDigits && isClearOfHalf(scaled)) {
      result.set((long) Math.copySign(Math.rint(scaled), value));
      return;
    }
    if (convertShort(value, scale, unsized, result)) {
      return;
    }
    BigDecimal digits = unsized || dropsDigits ? significantDigits(value) : printedDigits(value);
    result.set(digits.setScale(scale, RoundingMode.HALF_UP).unscaledValue());
  }

  /** Whether the unreliable digits of a number cannot change the whole number that it rounds to. */
  private boolean isClearOfHalf(double scaled) {
    return Math.abs(scaled - Math.floor(scaled) - 0.5) * Doubles.powerOfTen(reliableDigits - 1)
        > scaled;
  }

  /** Converts a number that was written with few digits, as most are, and makes no object. */
  private boolean convertShort(double value, int scale, boolean unsized, Int128 result) {
    int places =
        value == 0 ? 0 : reliableDigits - 1 - (int) Math.floor(Math.log10(Math.abs(value)));
    if (places < 0 || places > (unsized ? scale : EXACT_POWER)) {
      return false;
    }
    double digits = Math.rint(value * Doubles.powerOfTen(places));
    double readBack = digits / Doubles.powerOfTen(places);
    if ((isReal ? (float) readBack : readBack) != value) {
      return false;
    }
    result.set((long) digits).shiftDigits(scale - places, RoundingMode.HALF_UP);
    return true;
  }

  private BigDecimal printedDigits(double value) {
    return new BigDecimal(isReal ? Float.toString((float) value) : Double.toString(value));
  }
}
