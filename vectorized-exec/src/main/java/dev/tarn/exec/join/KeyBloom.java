package dev.tarn.exec.join;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * A Bloom filter of a build side's keys. All bits of one key lie in one word, so a test is one
 * read.
 */
final class KeyBloom {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
  private static final int MAX_KEYS_PER_WORD = 5;

  /** Above this, the filter outgrows the caches and costs as much as the join's own table. */
  static final int MAX_KEYS = 1 << 22;

  private final MemorySegment words;
  private final int shift;

  KeyBloom(int keys, Allocator memory) {
    shift = Long.numberOfLeadingZeros(Math.max(512, keys / MAX_KEYS_PER_WORD));
    words = memory.allocateZeroed(Long.BYTES * ((-1L >>> shift) + 1));
  }

  /** Adds keys by their hashes. Threads may add at once. */
  void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      long word = hashes[i] >>> shift;
      long bits = bits(hashes[i]);
      if ((bits & ~Slots.getLong(words, word)) != 0) {
        var _ = (long) WORD.getAndBitwiseOr(words, word * Long.BYTES, bits);
      }
    }
  }

  /** Finds the rows whose key may be in the set. */
  int select(long[] hashes, int count, int[] selected) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      long hash = hashes[row];
      long missing = bits(hash) & ~Slots.getLong(words, hash >>> shift);
      selected[found] = row;
      found += Long.numberOfLeadingZeros(missing) >>> 6;
    }
    return found;
  }

  private static long bits(long hash) {
    return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
  }
}
