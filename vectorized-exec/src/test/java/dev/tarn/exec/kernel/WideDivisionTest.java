package dev.tarn.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.exec.kernel.number.WideDivision;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WideDivisionTest {
  /** Long division corrects its estimates only for rare patterns of bits, which these make. */
  private static final long[] HALF_WORDS = {0, 1, 2, 0x7FFF_FFFFL, 0x8000_0000L, 0xFFFF_FFFFL};

  private final Random random = new Random(14);

  @Test
  void agreesWithBigDecimal() {
    WideDivision division = new WideDivision();
    for (int i = 0; i < 200_000; i++) {
      BigInteger value = number();
      BigInteger factor = number();
      BigInteger divisor = number();
      BigInteger expected = quotient(value.multiply(factor), divisor);
      BigInteger actual;
      try {
        actual = division.multiplyAndDivide(of(value), of(factor), of(divisor)).toBigInteger();
      } catch (ArithmeticException _) {
        actual = null;
      }
      assertThat(actual).as("%s * %s / %s", value, factor, divisor).isEqualTo(expected);
    }
  }

  /** Null where there is no result of 128 bits. */
  private static BigInteger quotient(BigInteger dividend, BigInteger divisor) {
    if (divisor.signum() == 0) {
      return null;
    }
    BigInteger quotient =
        new BigDecimal(dividend)
            .divide(new BigDecimal(divisor), 0, RoundingMode.HALF_UP)
            .toBigInteger();
    return quotient.bitLength() < 128 ? quotient : null;
  }

  private static Int128 of(BigInteger number) {
    return new Int128().set(number);
  }

  private BigInteger number() {
    BigInteger number = BigInteger.ZERO;
    for (int parts = 1 + random.nextInt(4); parts > 0; parts--) {
      long part =
          random.nextInt(4) == 0
              ? random.nextLong(1L << 32)
              : HALF_WORDS[random.nextInt(HALF_WORDS.length)];
      number = number.shiftLeft(32).add(BigInteger.valueOf(part));
    }
    number = number.clearBit(127);
    return random.nextBoolean() ? number : number.negate();
  }
}
