package dev.tarn.parquet.encoding;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/** One DELTA_BINARY_PACKED run of integers. */
final class DeltaBlocks {
  private final ByteCursor input;
  private final long miniblocks;
  private final int miniblockSize;
  private final int count;
  private long previous;

  /** Reads the header, which may claim at most {@code mostValues}. */
  DeltaBlocks(ByteCursor input, int mostValues) {
    this.input = input;
    long blockSize = input.readVarint();
    miniblocks = input.readVarint();
    long claimed = input.readVarint();
    previous = input.readZigzag();
    FormatException.check(
        miniblocks > 0
            && blockSize >= miniblocks
            && blockSize <= Integer.MAX_VALUE
            && blockSize % miniblocks == 0,
        "a delta-encoded page has an impossible block size");
    FormatException.check(
        claimed >= 0 && claimed <= mostValues && claimed <= 1 + blockSize * input.remaining(),
        "a delta-encoded page claims more values than it has");
    miniblockSize = (int) (blockSize / miniblocks);
    count = (int) claimed;
  }

  int count() {
    return count;
  }

  /**
   * Decodes all values, {@code stride} bytes apart, and leaves the input after the last miniblock.
   * Each is written as a word, whose upper half the next one overwrites if the stride is 4.
   */
  void decode(MemorySegment target, int stride) {
    target.set(Slots.LONG, 0, previous);
    for (int done = 1; done < count; ) {
      long leastDelta = input.readZigzag();
      ByteCursor widths = input.split(miniblocks);
      while (done < count && widths.remaining() > 0) {
        int width = widths.readByte();
        FormatException.check(width <= Long.SIZE, "a page has deltas of more than 64 bits");
        int values = Math.min(miniblockSize, count - done);
        long padded =
            Math.min(Math.ceilDiv((long) miniblockSize * width, Byte.SIZE), input.remaining());
        long start = input.take(Math.max(padded, Math.ceilDiv((long) values * width, Byte.SIZE)));
        accumulate(
            start * Byte.SIZE, width, leastDelta, values, target, (long) done * stride, stride);
        done += values;
      }
    }
  }

  private void accumulate(
      long bit,
      int width,
      long leastDelta,
      int values,
      MemorySegment target,
      long offset,
      int stride) {
    MemorySegment data = input.data();
    long mask = width == 0 ? 0 : -1L >>> -width;
    long value = previous;
    for (int i = 0; i < values; i++, bit += width, offset += stride) {
      long delta = BitPacking.bitsAt(data, bit);
      if (width > 56) {
        delta |= BitPacking.bitsAt(data, bit + 32) << 32;
      }
      value += leastDelta + (delta & mask);
      target.set(Slots.LONG, offset, value);
    }
    previous = value;
  }
}
