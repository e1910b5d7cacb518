package dev.tarn.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One piece of memory from the operating system. It has its own arena, so it can be freed alone.
 */
final class Region {
  private static final int ALIGNMENT = 64;
  private static final AtomicLong NUMBERS = new AtomicLong();

  /** Newer regions have higher numbers, so that older ones can be filled first. */
  final long number = NUMBERS.incrementAndGet();

  final long bytes;
  final MemorySegment memory;
  private final Arena arena;

  @SuppressWarnings("MustBeClosedChecker") // The region owns the arena, and closes it.
  Region(long bytes) {
    this.bytes = bytes;
    arena = Arena.ofShared();
    memory = arena.allocate(bytes, ALIGNMENT);
  }

  static long bytes(List<Region> regions) {
    long bytes = 0;
    for (Region region : regions) {
      bytes += region.bytes;
    }
    return bytes;
  }

  void close() {
    arena.close();
  }
}
