package dev.tarn.exec.spill;

import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Some blocks of one {@link BlockFile}, in order. Any thread may read them once it is flushed. */
public final class BlockList {
  private final BlockFile file;
  private long[] offsets = new long[0];
  private int[] lengths = new int[0];
  private int[] sizes = new int[0];
  private int count;
  private long rowCount;
  private long bytes;

  public BlockList(BlockFile file) {
    this.file = file;
  }

  public int blockCount() {
    return count;
  }

  /** The rows in a block. */
  public int size(int block) {
    return sizes[block];
  }

  public long rowCount() {
    return rowCount;
  }

  /** The size of all blocks in the file. */
  public long bytes() {
    return bytes;
  }

  /** Reads a block to the start of {@code buffer}, or of a larger one that replaces it. */
  public MemorySegment read(int block, MemorySegment buffer, Allocator memory) {
    long needed = (long) lengths[block] + Views.SLACK;
    MemorySegment target =
        needed <= buffer.byteSize() ? buffer : memory.ensure(buffer, needed + (needed / 4), 0);
    file.read(offsets[block], target, lengths[block]);
    return target;
  }

  BlockList firstBlock() {
    BlockList first = new BlockList(file);
    first.add(offsets[0], lengths[0], sizes[0]);
    return first;
  }

  void add(long offset, int length, int rows) {
    if (count == offsets.length) {
      int capacity = Math.max(2, 2 * count);
      offsets = Arrays.copyOf(offsets, capacity);
      lengths = Arrays.copyOf(lengths, capacity);
      sizes = Arrays.copyOf(sizes, capacity);
    }
    offsets[count] = offset;
    lengths[count] = length;
    sizes[count++] = rows;
    rowCount += rows;
    bytes += length;
  }
}
