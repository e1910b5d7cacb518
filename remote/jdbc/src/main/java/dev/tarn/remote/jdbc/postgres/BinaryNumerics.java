package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.remote.split.RemoteErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/** Reads PostgreSQL's numerics, which are groups of four decimal digits. It never rounds. */
final class BinaryNumerics {
  private static final int BASE = 10_000;
  private static final int DIGITS_PER_GROUP = 4;
  private static final int GROUPS_PER_LONG = 4;
  private static final int NEGATIVE = 0x4000;
  private static final int HUGEINT_DIGITS = 39;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10)
          .limit(DecimalType.MAX_LONG_PRECISION + 1)
          .toArray();
  private static final String ADVICE =
      "For a numeric without a precision, attach with the option numeric 'DECIMAL(38,20)', 'DOUBLE' or 'VARCHAR'";

  private BinaryNumerics() {}

  /** Appends to a column of a decimal type or of HUGEINT. */
  static void append(ByteBuffer row, ColumnBuilder column, Field field) {
    int groups = Short.toUnsignedInt(row.getShort());
    int weight = row.getShort();
    int sign = row.getShort();
    row.getShort(); // How many decimals the server would print.
    if (sign != 0 && sign != NEGATIVE) {
      throw RemoteErrors.valueDoesNotFit(field, "NaN or an infinite value", ADVICE);
    }
    int precision =
        column.type() instanceof DecimalType decimal ? decimal.precision() : HUGEINT_DIGITS;
    int scale = column.type() instanceof DecimalType decimal ? decimal.scale() : 0;
    int shift = DIGITS_PER_GROUP * (weight + 1 - groups) + scale;
    if (groups <= GROUPS_PER_LONG
        && shift > -DIGITS_PER_GROUP
        && shift <= DecimalType.MAX_LONG_PRECISION - DIGITS_PER_GROUP * groups) {
      long value = 0;
      for (int i = 0; i < groups; i++) {
        value = value * BASE + row.getShort();
      }
      long unscaled = shift < 0 ? value / POWERS[-shift] : value * POWERS[shift];
      if ((shift < 0 && unscaled * POWERS[-shift] != value)
          || (precision < POWERS.length && unscaled >= POWERS[precision])) {
        throw tooManyDigits(field);
      }
      column.appendLong(sign == 0 ? unscaled : -unscaled);
      return;
    }
    // The first and the last group are not zero, so these bounds spare the work on absurd values.
    if (groups > 0
        && (shift <= -DIGITS_PER_GROUP || DIGITS_PER_GROUP * weight + scale >= precision)) {
      throw tooManyDigits(field);
    }
    BigInteger value = BigInteger.ZERO;
    for (int i = 0; i < groups; i++) {
      value = value.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(row.getShort()));
    }
    BigDecimal unscaled =
        new BigDecimal(sign == 0 ? value : value.negate(), -shift).stripTrailingZeros();
    if (unscaled.scale() > 0
        || unscaled.precision() - unscaled.scale() > precision
        || unscaled.toBigInteger().bitLength() >= 2 * Long.SIZE) {
      throw tooManyDigits(field);
    }
    if (column.type().isWide()) {
      Values.append(column, unscaled.toBigInteger());
    } else {
      column.appendLong(unscaled.longValue());
    }
  }

  private static TarnException tooManyDigits(Field field) {
    return RemoteErrors.valueDoesNotFit(field, "a number with more digits", ADVICE);
  }
}
