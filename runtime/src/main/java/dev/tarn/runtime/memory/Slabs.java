package dev.tarn.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Allocates blocks from slabs. A slab is returned to its region as soon as all of its blocks are
 * free. The caller holds the {@link PoolLock}.
 */
final class Slabs {
  private static final long MIN_BLOCK = 256;
  private static final long MIN_SLAB = 256 << 10;

  private final Regions regions;
  private final Map<Long, SequencedSet<Slab>> withRoom = new HashMap<>();
  private long bytes;

  Slabs(Regions regions) {
    this.regions = regions;
  }

  /**
   * Rounds a request up to a block size. Sizes up to that of the smallest slab are powers of two.
   * Above that, there are four sizes between one power of two and the next.
   */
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

  boolean hasFreeBlock(long blockBytes) {
    return !withRoom(blockBytes).isEmpty();
  }

  /**
   * Returns a block from an existing slab or a new one, or null if no region has room for a new
   * slab.
   */
  NativeMemory.@Nullable Block allocate(long blockBytes) {
    SequencedSet<Slab> open = withRoom(blockBytes);
    if (open.isEmpty()) {
      Regions.Range range = regions.allocate(slabBytes(blockBytes));
      if (range == null) {
        return null;
      }
      bytes += range.bytes();
      open.add(new Slab(blockBytes, range));
    }
    Slab slab = open.getFirst();
    NativeMemory.Block block = new NativeMemory.Block(slab, slab.allocate());
    if (slab.isFull()) {
      open.remove(slab);
    }
    return block;
  }

  void free(Slab slab, MemorySegment block) {
    boolean wasFull = slab.isFull();
    slab.free(block);
    if (slab.isUnused()) {
      withRoom(slab.blockBytes).remove(slab);
      bytes -= slab.range.bytes();
      regions.free(slab.range);
    } else if (wasFull) {
      withRoom(slab.blockBytes).addFirst(slab);
    }
  }

  private SequencedSet<Slab> withRoom(long blockBytes) {
    return withRoom.computeIfAbsent(blockBytes, _ -> new LinkedHashSet<>());
  }
}
