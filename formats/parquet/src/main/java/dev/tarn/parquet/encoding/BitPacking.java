package dev.tarn.parquet.encoding;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/**
 * Unpacks bit-packed integers, lowest bit first. It reads whole words, so it may read past the last
 * value.
 */
final class BitPacking {
  /** This many values fill a whole number of bytes at any bit width. */
  static final int GROUP = 8;

  private BitPacking() {}

  /** At least 57 bits from a position that is counted in bits. */
  static long bitsAt(MemorySegment data, long bit) {
    return data.get(Slots.LONG, bit >>> 3) >>> (bit & 7);
  }

  /** Unpacks whole groups of values of 1 to 32 bits, from the byte at {@code offset}. */
  static void unpack(MemorySegment data, long offset, int width, int[] target, int at, int groups) {
    if (width <= 8) {
      unpackEightPerWord(data, offset, width, target, at, groups);
    } else if (width <= 16) {
      unpackFourPerWord(data, offset, width, target, at, groups);
    } else {
      unpackSingly(data, offset * Byte.SIZE, width, target, at, groups * GROUP);
    }
  }

  static void unpackSingly(
      MemorySegment data, long bit, int width, int[] target, int at, int count) {
    long mask = (1L << width) - 1;
    for (int i = 0; i < count; i++) {
      target[at + i] = (int) (bitsAt(data, bit + (long) i * width) & mask);
    }
  }

  private static void unpackEightPerWord(
      MemorySegment data, long offset, int width, int[] target, int at, int groups) {
    int mask = (1 << width) - 1;
    for (int i = at; i < at + groups * GROUP; i += GROUP, offset += width) {
      long word = data.get(Slots.LONG, offset);
      unpackFour(word, width, mask, target, i);
      unpackFour(word >>> (4 * width), width, mask, target, i + 4);
    }
  }

  private static void unpackFourPerWord(
      MemorySegment data, long offset, int width, int[] target, int at, int groups) {
    int mask = (1 << width) - 1;
    int half = width >>> 1;
    int shift = (width & 1) * 4;
    for (int i = at; i < at + groups * GROUP; i += GROUP, offset += width) {
      unpackFour(data.get(Slots.LONG, offset), width, mask, target, i);
      unpackFour(data.get(Slots.LONG, offset + half) >>> shift, width, mask, target, i + 4);
    }
  }

  private static void unpackFour(long word, int width, int mask, int[] target, int at) {
    target[at] = (int) word & mask;
    target[at + 1] = (int) (word >>> width) & mask;
    target[at + 2] = (int) (word >>> (2 * width)) & mask;
    target[at + 3] = (int) (word >>> (3 * width)) & mask;
  }
}
