package dev.tarn.exec.window;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A sequence of integers in which any range can be asked for its k-th least value, or for how many
 * of its values lie below a limit, in one step for each bit of a value (Claude and Navarro, "The
 * Wavelet Matrix").
 *
 * <p>Each level holds one bit of every value, the highest bit first, and the next level has the
 * values with a 0 there ahead of those with a 1. So a range of one level is two ranges of the next.
 */
final class WaveletMatrix {
  private final RankedBits[] levels;
  private final int[] zeros;

  /** Indexes 32-bit values from 0 to {@code size}, and frees them. */
  WaveletMatrix(MemorySegment values, int size, Workers workers, Allocator memory) {
    levels = new RankedBits[Integer.SIZE - Integer.numberOfLeadingZeros(size)];
    zeros = new int[levels.length];
    MemorySegment[] sides = {values, memory.allocate((long) size * Integer.BYTES)};
    for (int level = 0; level < levels.length; level++) {
      MemorySegment source = sides[level % 2];
      MemorySegment target = sides[(level + 1) % 2];
      int shift = levels.length - 1 - level;
      RankedBits bits =
          new RankedBits(size, word -> bitsOf(source, size, word, shift), workers, memory);
      int zeroCount = size - bits.before(size);
      workers.forBlocks(
          size,
          (_, from, to) ->
              partition(source, from, to, shift, bits.before(from), zeroCount, target));
      levels[level] = bits;
      zeros[level] = zeroCount;
    }
    Arrays.stream(sides).forEach(memory::free);
  }

  /**
   * The value that has {@code rank} others before it in ascending order, among some ranges.
   *
   * @param bounds the start and the end of each range, which are overwritten
   */
  int select(int[] bounds, int rank) {
    int skip = rank;
    int value = 0;
    for (int level = 0; level < levels.length; level++) {
      RankedBits bits = levels[level];
      int lower = 0;
      for (int i = 0; i < bounds.length; i += 2) {
        lower += bounds[i + 1] - bounds[i] - (bits.before(bounds[i + 1]) - bits.before(bounds[i]));
      }
      int bit = skip < lower ? 0 : 1;
      skip -= bit * lower;
      value = (2 * value) + bit;
      for (int i = 0; i < bounds.length; i++) {
        bounds[i] = descend(level, bounds[i], bit);
      }
    }
    return value;
  }

  /** How many values of a range are less than a limit, which is at most the sequence's size. */
  int countBelow(int start, int end, int limit) {
    int from = start;
    int to = end;
    int count = 0;
    for (int level = 0; level < levels.length && from < to; level++) {
      int bit = (limit >>> (levels.length - 1 - level)) & 1;
      int length = to - from;
      from = descend(level, from, bit);
      to = descend(level, to, bit);
      count += bit * (length - (to - from));
    }
    return count;
  }

  private int descend(int level, int position, int bit) {
    int ones = levels[level].before(position);
    return bit == 0 ? position - ones : zeros[level] + ones;
  }

  private static long bitsOf(MemorySegment values, int size, int word, int shift) {
    int start = word * Long.SIZE;
    int end = Math.min(size, start + Long.SIZE);
    long bits = 0;
    for (int i = start; i < end; i++) {
      bits |= (long) ((Slots.getInt(values, i) >>> shift) & 1) << i;
    }
    return bits;
  }

  private static void partition(
      MemorySegment source,
      int from,
      int to,
      int shift,
      int onesBefore,
      int zeros,
      MemorySegment target) {
    int nextZero = from - onesBefore;
    int nextOne = zeros + onesBefore;
    for (int i = from; i < to; i++) {
      int value = Slots.getInt(source, i);
      int bit = (value >>> shift) & 1;
      Slots.setInt(target, nextZero + (bit * (nextOne - nextZero)), value);
      nextOne += bit;
      nextZero += 1 - bit;
    }
  }
}
