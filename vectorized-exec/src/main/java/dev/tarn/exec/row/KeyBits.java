package dev.tarn.exec.row;

import dev.tarn.api.type.Interval;

/** Integers that are equal and ordered as doubles and intervals are in SQL. */
public final class KeyBits {
  private static final long DAYS_PER_MONTH = 30;

  private KeyBits() {}

  /** The bits of a double, with one zero and one NaN. */
  public static long canonical(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }

  /** Maps a double's bits to a signed integer of the same order, and that integer back. */
  public static long ordered(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  /** The high word of an interval's key: its whole days. */
  static long intervalHigh(long monthsAndDays, long micros) {
    return DAYS_PER_MONTH * (int) monthsAndDays
        + (monthsAndDays >> 32)
        + Math.floorDiv(micros, Interval.MICROS_PER_DAY);
  }

  /** The low word of an interval's key: what is left of a day. */
  static long intervalLow(long micros) {
    return Math.floorMod(micros, Interval.MICROS_PER_DAY);
  }
}
