package dev.tarn.exec.row;

import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Allocates many small pieces from a few blocks of growing size, and frees them all at once. */
final class BumpAllocator {
  private static final int LARGEST_BLOCK = 1 << 20;

  private final Allocator memory;
  private final List<MemorySegment> blocks = new ArrayList<>();
  private MemorySegment current = MemorySegment.NULL;
  private long position;

  BumpAllocator(Allocator memory) {
    this.memory = memory;
  }

  /** A piece with {@link Views#SLACK} bytes more, which may be read but not written. */
  MemorySegment allocate(long bytes) {
    long needed = bytes + Views.SLACK;
    if (position + needed > current.byteSize()) {
      current = memory.allocate(Math.max(needed, Math.min(2 * current.byteSize(), LARGEST_BLOCK)));
      blocks.add(current);
      position = 0;
    }
    MemorySegment piece = current.asSlice(position, needed);
    position += (bytes + 15) & -16;
    return piece;
  }

  void free() {
    blocks.forEach(memory::free);
    blocks.clear();
    current = MemorySegment.NULL;
    position = 0;
  }
}
