package dev.tarn.exec.join;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The exact set of a build side's integer keys, as one bit for each value from the lowest to the
 * highest.
 */
final class KeyBitmap {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

  /** A bitmap this small is worth having for any number of keys. */
  private static final long CHEAP_BITS = 1 << 22;

  private static final long MAX_BITS_PER_KEY = 512;

  final long min;
  final long span;

  /** Has a clear bit at {@link #span}, where all values out of range are looked up. */
  final MemorySegment words;

  KeyBitmap(long min, long max, Allocator memory) {
    this.min = min;
    span = max - min + 1;
    words = memory.allocateZeroed((long) wordCount() * Long.BYTES);
  }

  /** Whether this many keys between {@code min} and {@code max} are dense enough for a bitmap. */
  static boolean isDenseEnough(long min, long max, int keys) {
    long most = Math.clamp(keys * MAX_BITS_PER_KEY, CHEAP_BITS, Integer.MAX_VALUE);
    return min <= max && Long.compareUnsigned(max - min, most) < 0;
  }

  int wordCount() {
    return (int) (span / Long.SIZE) + 1;
  }

  /**
   * Adds the keys of a flat column. Threads may add at once: neighbouring keys share one atomic
   * write.
   */
  void add(Column keys) {
    MemorySegment values = keys.values();
    MemorySegment validity = keys.validity();
    long word = 0;
    long bits = 0;
    for (int row = 0; row < keys.size(); row++) {
      if (validity == null || Bitmaps.get(validity, row)) {
        long bit = Slots.getLong(values, row) - min;
        if (bit >>> 6 != word) {
          set(word, bits);
          word = bit >>> 6;
          bits = 0;
        }
        bits |= 1L << bit;
      }
    }
    set(word, bits);
  }

  /** Finds the rows of a flat column whose key is in the set. */
  int select(Column keys, int[] selected) {
    return RowPairs.keepValid(
        keys.validity(), selected, select(keys.values(), keys.size(), min, span, words, selected));
  }

  /**
   * Collects the results for 64 rows in one word, and then lists its set bits, so that nothing is
   * written for a rejected row.
   */
  private static int select(
      MemorySegment keys, int count, long min, long span, MemorySegment words, int[] selected) {
    // With the sign bits flipped, a signed minimum is an unsigned one.
    long origin = min ^ Long.MIN_VALUE;
    long outside = span ^ Long.MIN_VALUE;
    int found = 0;
    for (int start = 0; start < count; start += Long.SIZE) {
      int end = Math.min(count, start + Long.SIZE);
      long hits = 0;
      for (int row = start; row < end; row++) {
        int bit = (int) Math.min(Slots.getLong(keys, row) - origin, outside);
        hits = (hits >>> 1) | (Slots.getLong(words, bit >>> 6) >>> bit << 63);
      }
      found = Bitmaps.list(hits >>> -end, start, selected, found);
    }
    return found;
  }

  private void set(long word, long bits) {
    if ((bits & ~Slots.getLong(words, word)) != 0) {
      var _ = (long) WORD.getAndBitwiseOr(words, word * Long.BYTES, bits);
    }
  }
}
