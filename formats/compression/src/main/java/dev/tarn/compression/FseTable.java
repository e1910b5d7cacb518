package dev.tarn.compression;

/**
 * A decoding table for finite state entropy. A state's entry holds, from the lowest byte: how many
 * extra bits its value has, how many bits the next state takes, the next state's baseline (2
 * bytes), and the value's baseline (4 bytes).
 */
final class FseTable {
  private static final int MIN_ACCURACY = 5;
  private static final int LESS_THAN_ONE = -1;

  final long[] entries;
  private final int maxAccuracy;
  private final long[] codes;
  private int accuracy;

  /**
   * @param firstValue what symbol 0 stands for
   * @param extraBits for each symbol, the bits that tell apart the values that it stands for
   */
  FseTable(int maxAccuracy, int firstValue, int[] extraBits) {
    this.maxAccuracy = maxAccuracy;
    entries = new long[1 << maxAccuracy];
    codes = new long[extraBits.length];
    long baseline = firstValue;
    for (int symbol = 0; symbol < codes.length; symbol++) {
      codes[symbol] = (baseline << 32) | extraBits[symbol];
      baseline += 1L << extraBits[symbol];
    }
  }

  static int extraBits(long entry) {
    return (int) entry & 0xff;
  }

  static int stateBits(long entry) {
    return ((int) entry >> 8) & 0xff;
  }

  static int value(long entry, long bits) {
    return (int) (entry >>> 32) + ZstdSection.top(bits, (int) entry);
  }

  static int nextState(long entry, long bits) {
    return ((int) entry >>> 16) + ZstdSection.top(bits, (int) entry >> 8);
  }

  /** The number of bits in an initial state. */
  int accuracy() {
    return accuracy;
  }

  void setSingle(int symbol) {
    accuracy = 0;
    entries[0] = codes[symbol];
  }

  /** Reads a distribution (RFC 8878, 4.1.1). */
  void read(ZstdSection section) {
    int bit = 8 * section.position();
    int newAccuracy = MIN_ACCURACY + (forward(section, bit) & 0xf);
    DamagedInput.check(newAccuracy <= maxAccuracy, "an entropy table is too large");
    bit += 4;
    int[] counts = new int[codes.length];
    for (int left = 1 << newAccuracy, symbol = 0; left > 0; ) {
      int width = ZstdSection.log2(left + 1);
      int shortValues = (2 << width) - (left + 2);
      int bits = forward(section, bit);
      int value = bits & ((1 << width) - 1);
      if (value >= shortValues) {
        value += ((bits >> width) & 1) * ((1 << width) - shortValues);
        bit++;
      }
      bit += width;
      counts[symbol++] = value - 1;
      left -= Math.abs(value - 1);
      for (boolean moreZeros = value == 1; moreZeros; bit += 2) {
        int zeros = forward(section, bit) & 3;
        symbol += zeros;
        moreZeros = zeros == 3;
      }
    }
    section.skip((bit + 7) / 8 - section.position());
    set(newAccuracy, counts);
  }

  private static int forward(ZstdSection section, int bit) {
    return (int) (Words.get(section.bytes, bit >> 3) >>> (bit & 7));
  }

  /** Builds the table for counts that add up to {@code 1 << newAccuracy}. */
  void set(int newAccuracy, int[] counts) {
    accuracy = newAccuracy;
    int size = 1 << accuracy;
    spreadSymbols(counts, size);
    int[] ranks = new int[counts.length];
    for (int state = 0; state < size; state++) {
      int symbol = (int) entries[state];
      int rank = Math.abs(counts[symbol]) + ranks[symbol]++;
      int bits = accuracy - ZstdSection.log2(rank);
      entries[state] = codes[symbol] | ((long) ((rank << bits) - size) << 16) | ((long) bits << 8);
    }
  }

  private void spreadSymbols(int[] counts, int size) {
    int free = size;
    for (int symbol = 0; symbol < counts.length; symbol++) {
      if (counts[symbol] == LESS_THAN_ONE) {
        entries[--free] = symbol;
      }
    }
    int step = (size >> 1) + (size >> 3) + 3;
    int state = 0;
    for (int symbol = 0; symbol < counts.length; symbol++) {
      for (int i = 0; i < counts[symbol]; i++) {
        entries[state] = symbol;
        do {
          state = (state + step) & (size - 1);
        } while (state >= free);
      }
    }
  }
}
