package dev.tarn.parquet.column;

import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds a column's current page, and the earlier pages that strings in the current batch still
 * point into.
 */
final class PageBuffer {
  private final Allocator memory;
  private final List<MemorySegment> retired = new ArrayList<>();
  private MemorySegment current = MemorySegment.NULL;
  private boolean pinned;

  PageBuffer(Allocator memory) {
    this.memory = memory;
  }

  /** Room for the next page. */
  MemorySegment next(long bytes) {
    if (pinned && current.byteSize() > 0) {
      retired.add(current);
      current = MemorySegment.NULL;
    }
    pinned = false;
    current = memory.ensure(current, bytes, 0);
    return current;
  }

  /** Keeps the current page until {@link #release()}. */
  void pin() {
    pinned = true;
  }

  void release() {
    pinned = false;
    while (!retired.isEmpty()) {
      memory.free(retired.removeLast());
    }
  }
}
