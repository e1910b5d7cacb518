package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** A range of a region, cut into blocks of one size. Its pool guards it. */
final class Slab {
  final long blockBytes;
  final Regions.Range range;
  private final ArrayDeque<MemorySegment> given = new ArrayDeque<>(1);
  private long cutBytes;

  Slab(long blockBytes, Regions.Range range) {
    this.blockBytes = blockBytes;
    this.range = range;
  }

  MemorySegment take() {
    if (!given.isEmpty()) {
      return given.pop();
    }
    cutBytes += blockBytes;
    return range.region().memory.asSlice(range.offset() + cutBytes - blockBytes, blockBytes);
  }

  void give(MemorySegment block) {
    given.push(block);
  }

  boolean isFull() {
    return given.isEmpty() && cutBytes == range.bytes();
  }

  boolean isUnused() {
    return given.size() * blockBytes == cutBytes;
  }
}
