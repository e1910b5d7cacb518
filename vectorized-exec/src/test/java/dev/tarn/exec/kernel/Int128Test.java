package dev.tarn.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.literal.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class Int128Test {
  private final Random random = new Random(1);

  /** A number of any length, often next to a power of two. */
  private BigInteger number() {
    int bits = random.nextInt(128);
    BigInteger number =
        random.nextBoolean()
            ? new BigInteger(bits, random)
            : BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    return random.nextBoolean() ? number : number.not();
  }

  @Test
  void arithmeticAgreesWithBigInteger() {
    for (int i = 0; i < 5000; i++) {
      BigInteger a = number();
      BigInteger b = number();
      Int128 other = new Int128().set(b);
      check(a, a.add(b), value -> value.add(other));
      check(a, a.subtract(b), value -> value.subtract(other));
      check(a, a.multiply(b), value -> value.multiply(other));
      if (b.signum() != 0) {
        check(a, a.divide(b), value -> value.divide(other));
        check(a, a.remainder(b), value -> value.remainder(other));
      }
    }
  }

  @Test
  void scalingAgreesWithBigDecimal() {
    for (int i = 0; i < 5000; i++) {
      BigInteger a = number();
      int digits = random.nextInt(-45, 45);
      for (RoundingMode mode :
          List.of(
              RoundingMode.HALF_UP, RoundingMode.DOWN, RoundingMode.FLOOR, RoundingMode.CEILING)) {
        check(
            a,
            new BigDecimal(a, -digits).setScale(0, mode).toBigInteger(),
            value -> value.shiftDigits(digits, mode));
      }
      int scale = random.nextInt(39);
      BigDecimal decimal = new BigDecimal(a, scale);
      assertThat(new Int128().set(a).toDouble(scale))
          .as("%s", decimal)
          .isEqualTo(decimal.doubleValue());
      check(
          a,
          new BigDecimal(a.doubleValue()).toBigInteger(),
          value -> value.setWhole(a.doubleValue()));
      Type type = new DecimalType(38, scale);
      assertThat(new Int128().set(a).fits(type)).isEqualTo(decimal.precision() <= 38);
      assertThat(ValueText.of(type, decimal, ZoneOffset.UTC)).isEqualTo(decimal.toPlainString());
    }
  }

  private static void check(
      BigInteger start, BigInteger expected, UnaryOperator<Int128> operation) {
    Int128 value = new Int128().set(start);
    if (expected.bitLength() < 128) {
      assertThat(operation.apply(value).toBigInteger()).as("from %s", start).isEqualTo(expected);
    } else {
      assertThatThrownBy(() -> operation.apply(value)).isInstanceOf(ArithmeticException.class);
    }
  }
}
