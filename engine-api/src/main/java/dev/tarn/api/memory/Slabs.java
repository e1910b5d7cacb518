package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.TreeMap;

/** A pool's slabs, by the size of their blocks. Its pool guards it. */
final class Slabs {
  private static final long MIN_BLOCK = 256;
  private static final long MIN_SLAB = 256 << 10;

  private final Map<Long, SequencedSet<Slab>> withRoom = new HashMap<>();
  private final TreeMap<Long, SequencedSet<Slab>> unusedByBytes = new TreeMap<>();
  private long unusedBytes;

  /** Powers of two up to a slab, and above that four steps to each doubling. */
  static long blockBytes(long wanted) {
    long power = Long.highestOneBit(Math.max(wanted, MIN_BLOCK) - 1);
    long step = power / 4;
    return power < MIN_SLAB ? 2 * power : Math.ceilDiv(wanted, step) * step;
  }

  static long slabBytes(long blockBytes) {
    return Math.max(blockBytes, MIN_SLAB);
  }

  /** The size of the slabs from which no block is lent. */
  long unusedBytes() {
    return unusedBytes;
  }

  void add(Slab slab) {
    withRoom(slab.blockBytes).addFirst(slab);
    markUnused(slab);
  }

  boolean hasRoom(long blockBytes) {
    return !withRoom(blockBytes).isEmpty();
  }

  /** A block of a size that {@link #hasRoom}. */
  MemoryPool.Block take(long blockBytes) {
    Slab slab = withRoom(blockBytes).getFirst();
    if (slab.isUnused()) {
      unmarkUnused(slab);
    }
    MemoryPool.Block block = new MemoryPool.Block(slab, slab.take());
    if (slab.isFull()) {
      withRoom(blockBytes).remove(slab);
    }
    return block;
  }

  void give(Slab slab, MemorySegment block) {
    if (slab.isFull()) {
      withRoom(slab.blockBytes).addFirst(slab);
    }
    slab.give(block);
    if (slab.isUnused()) {
      markUnused(slab);
    }
  }

  /** Takes out unused slabs of at least {@code bytes} in all, or else every one, to be closed. */
  List<Slab> removeUnused(long bytes) {
    List<Slab> removed = new ArrayList<>();
    for (long missing = bytes; missing > 0 && unusedBytes > 0; ) {
      Slab slab =
          Objects.requireNonNullElse(unusedByBytes.ceilingEntry(missing), unusedByBytes.lastEntry())
              .getValue()
              .getFirst();
      unmarkUnused(slab);
      withRoom(slab.blockBytes).remove(slab);
      removed.add(slab);
      missing -= slab.bytes;
    }
    return removed;
  }

  private void markUnused(Slab slab) {
    unusedByBytes.computeIfAbsent(slab.bytes, _ -> new LinkedHashSet<>()).add(slab);
    unusedBytes += slab.bytes;
  }

  private void unmarkUnused(Slab slab) {
    unusedByBytes.computeIfPresent(
        slab.bytes, (_, same) -> same.remove(slab) && same.isEmpty() ? null : same);
    unusedBytes -= slab.bytes;
  }

  private SequencedSet<Slab> withRoom(long blockBytes) {
    return withRoom.computeIfAbsent(blockBytes, _ -> new LinkedHashSet<>());
  }
}
