package dev.tarn.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * A range of a region that is cut into blocks of one size. The caller holds the {@link PoolLock}.
 */
final class Slab {
  final long blockBytes;
  final Regions.Range range;
  private final ArrayDeque<MemorySegment> freed = new ArrayDeque<>(1);
  private long cutBytes;

  Slab(long blockBytes, Regions.Range range) {
    this.blockBytes = blockBytes;
    this.range = range;
  }

  MemorySegment allocate() {
    if (!freed.isEmpty()) {
      return freed.pop();
    }
    cutBytes += blockBytes;
    return range.region().memory.asSlice(range.offset() + cutBytes - blockBytes, blockBytes);
  }

  void free(MemorySegment block) {
    freed.push(block);
  }

  boolean isFull() {
    return freed.isEmpty() && cutBytes == range.bytes();
  }

  boolean isUnused() {
    return freed.size() * blockBytes == cutBytes;
  }
}
