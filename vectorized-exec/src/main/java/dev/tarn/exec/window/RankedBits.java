package dev.tarn.exec.window;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/** A bitmap that counts the set bits before any position in constant time. */
final class RankedBits {
  /** Each word of the bitmap, and beside it the number of set bits before it. */
  private final MemorySegment pairs;

  /** Copies the words of a bitmap, whose bits past {@code size} may be arbitrary. */
  RankedBits(int size, IntToLongFunction words, Workers workers, Allocator memory) {
    int last = size >>> 6;
    pairs = memory.allocate((last + 1L) * 2 * Long.BYTES);
    workers.forBlocks(
        size,
        (_, from, to) -> {
          for (int word = from >>> 6; word < Bitmaps.words(to); word++) {
            Slots.setPair(pairs, word, words.applyAsLong(word), 0);
          }
        });
    Slots.setPair(pairs, last, word(last) & ((1L << size) - 1), 0);
    long count = 0;
    for (int word = 0; word <= last; word++) {
      Slots.setPair(pairs, word, word(word), count);
      count += Long.bitCount(word(word));
    }
  }

  long word(int index) {
    return Slots.low(pairs, index);
  }

  int bit(int position) {
    return (int) (word(position >>> 6) >>> position) & 1;
  }

  /** The number of set bits before a position, which may be one past the last. */
  int before(int position) {
    int index = position >>> 6;
    return (int) Slots.high(pairs, index) + Long.bitCount(word(index) & ((1L << position) - 1));
  }
}
