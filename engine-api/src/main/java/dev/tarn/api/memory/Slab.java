package dev.tarn.api.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;

/** One shared arena, cut into blocks of one size. Its pool guards it. */
final class Slab {
  private static final int ALIGNMENT = 64;

  final long blockBytes;
  final long bytes;
  private final Arena arena;
  private final ArrayDeque<MemorySegment> free = new ArrayDeque<>();

  @SuppressWarnings("MustBeClosedChecker") // The slab owns the arena, and closes it.
  Slab(long blockBytes, long bytes) {
    this.blockBytes = blockBytes;
    this.bytes = bytes;
    arena = Arena.ofShared();
    MemorySegment whole = arena.allocate(bytes, ALIGNMENT);
    for (long at = 0; at < bytes; at += blockBytes) {
      free.add(whole.asSlice(at, blockBytes));
    }
  }

  static long bytes(List<Slab> slabs) {
    long bytes = 0;
    for (Slab slab : slabs) {
      bytes += slab.bytes;
    }
    return bytes;
  }

  MemorySegment take() {
    return free.pop();
  }

  void give(MemorySegment block) {
    free.push(block);
  }

  boolean isFull() {
    return free.isEmpty();
  }

  boolean isUnused() {
    return free.size() * blockBytes == bytes;
  }

  void close() {
    arena.close();
  }
}
