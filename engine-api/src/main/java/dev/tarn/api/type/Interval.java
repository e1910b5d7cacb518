package dev.tarn.api.type;

/** A value of the type INTERVAL. Intervals compare with 30 days a month and 24 hours a day. */
public record Interval(int months, int days, long micros) implements Comparable<Interval> {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Decodes an interval from the two 64-bit words of a column's slot. */
  public static Interval ofWords(long low, long high) {
    return new Interval((int) low, (int) (low >> 32), high);
  }

  /** The low word of this interval's slot; the high word is {@link #micros()}. */
  public long lowWord() {
    return Integer.toUnsignedLong(months) | (long) days << 32;
  }

  @Override
  public int compareTo(Interval other) {
    int order = Long.compare(wholeDays(), other.wholeDays());
    return order != 0
        ? order
        : Long.compare(
            Math.floorMod(micros, MICROS_PER_DAY), Math.floorMod(other.micros, MICROS_PER_DAY));
  }

  private long wholeDays() {
    return 30L * months + days + Math.floorDiv(micros, MICROS_PER_DAY);
  }
}
