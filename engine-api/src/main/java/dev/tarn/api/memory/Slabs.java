package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** Lends blocks from slabs, each of which lasts while a block of it is lent. Its pool guards it. */
final class Slabs {
  private static final long MIN_BLOCK = 256;
  private static final long MIN_SLAB = 256 << 10;

  private final Regions regions;
  private final Map<Long, SequencedSet<Slab>> withRoom = new HashMap<>();
  private long bytes;

  Slabs(Regions regions) {
    this.regions = regions;
  }

  /** Powers of two up to a slab, and above that four steps to each doubling. */
  static long blockBytes(long wanted) {
    long power = Long.highestOneBit(Math.max(wanted, MIN_BLOCK) - 1);
    long step = power / 4;
    return power < MIN_SLAB ? 2 * power : Math.ceilDiv(wanted, step) * step;
  }

  static long slabBytes(long blockBytes) {
    return Math.max(blockBytes, MIN_SLAB);
  }

  /** The size of all slabs. */
  long bytes() {
    return bytes;
  }

  boolean hasRoom(long blockBytes) {
    return !withRoom(blockBytes).isEmpty();
  }

  /** A block from a slab with room or from a new one, or null if no region has a place for that. */
  MemoryPool.@Nullable Block take(long blockBytes) {
    SequencedSet<Slab> open = withRoom(blockBytes);
    if (open.isEmpty()) {
      Regions.Range range = regions.take(slabBytes(blockBytes));
      if (range == null) {
        return null;
      }
      bytes += range.bytes();
      open.add(new Slab(blockBytes, range));
    }
    Slab slab = open.getFirst();
    MemoryPool.Block block = new MemoryPool.Block(slab, slab.take());
    if (slab.isFull()) {
      open.remove(slab);
    }
    return block;
  }

  void give(Slab slab, MemorySegment block) {
    boolean wasFull = slab.isFull();
    slab.give(block);
    if (slab.isUnused()) {
      withRoom(slab.blockBytes).remove(slab);
      bytes -= slab.range.bytes();
      regions.give(slab.range);
    } else if (wasFull) {
      withRoom(slab.blockBytes).addFirst(slab);
    }
  }

  private SequencedSet<Slab> withRoom(long blockBytes) {
    return withRoom.computeIfAbsent(blockBytes, _ -> new LinkedHashSet<>());
  }
}
