package dev.tarn.runtime.store;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Hashes the bits of single values, for dictionaries and distinct counts. */
final class SlotHashes {
  private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

  /** Differs in each JVM, so that no data can be made to collide. */
  private static final long SEED = new SplittableRandom().nextLong();

  private SlotHashes() {}

  static long mix(long hash, long word) {
    long mixed = (hash ^ word) * MULTIPLIER;
    mixed = (mixed ^ mixed >>> 32) * MULTIPLIER;
    return mixed ^ mixed >>> 29;
  }

  /** The hash of a string in a flat column, for a hash table. */
  static long ofString(Column column, int row) {
    return ofString(column, row, SEED);
  }

  static long ofString(Column column, int row, long seed) {
    long low = Slots.low(column.values(), row);
    long high = Slots.high(column.values(), row);
    int length = (int) low;
    long hash = mix(seed, low);
    if (length <= Views.MAX_INLINE) {
      return mix(hash, high);
    }
    MemorySegment bytes = column.buffers()[(int) high];
    long last = (high >>> 32) + length - Long.BYTES;
    for (long at = (high >>> 32) + Integer.BYTES; at < last; at += Long.BYTES) {
      hash = mix(hash, bytes.get(Slots.LONG, at));
    }
    return mix(hash, bytes.get(Slots.LONG, last));
  }
}
