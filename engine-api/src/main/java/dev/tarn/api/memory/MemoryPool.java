package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An engine's memory outside the heap, under one limit.
 *
 * <p>Fresh memory costs a page fault every 4 KB, so freed blocks are kept for the next query, and
 * go back to the system only when the limit needs their room.
 */
public final class MemoryPool implements AutoCloseable {
  private static final long MIN_BLOCK = 256;
  private static final long MIN_SLAB = 256 << 10;
  private static final byte POISON = (byte) 0xA5;

  /** A piece of a slab, lent to an allocator. */
  record Block(Slab slab, MemorySegment memory) {}

  private final Set<Slab> slabs = new HashSet<>();
  private final Map<Long, ArrayDeque<Slab>> slabsWithRoom = new HashMap<>();
  private final boolean poison;
  private long limit;
  private long reserved;
  private long used;
  private boolean closed;

  /**
   * Makes an empty pool.
   *
   * @param poison whether to overwrite fresh and freed memory, so that tests see a stale read
   */
  public MemoryPool(long limit, boolean poison) {
    this.limit = limit;
    this.poison = poison;
  }

  /** A new account in this pool. An error names its {@code owner} when the limit is reached. */
  public Allocator newAllocator(String owner) {
    return new Allocator(this, null, owner);
  }

  public synchronized long limit() {
    return limit;
  }

  public synchronized void setLimit(long limit) {
    this.limit = limit;
    makeRoom(0);
  }

  /** The bytes that allocators hold now. */
  public synchronized long used() {
    return used;
  }

  Block take(long bytes, String owner) {
    long size = sizeClass(bytes);
    long slabBytes = Math.max(size, MIN_SLAB);
    synchronized (this) {
      if (closed) {
        throw new TarnException(SqlState.CONNECTION_CLOSED, "The engine is closed");
      }
      if (!withRoom(size).isEmpty()) {
        return lend(size);
      }
      if (!makeRoom(slabBytes)) {
        throw new TarnException(
            SqlState.OUT_OF_MEMORY,
            "%s needs %d more bytes, and %d of the %d bytes of memory_limit are in use"
                .formatted(owner, bytes, used, limit));
      }
      reserved += slabBytes;
    }
    return grow(size, slabBytes);
  }

  /** Clearing a large slab is slow, so it happens outside the lock. */
  private Block grow(long size, long slabBytes) {
    Slab slab;
    try {
      slab = new Slab(size, slabBytes);
    } catch (OutOfMemoryError refused) {
      synchronized (this) {
        reserved -= slabBytes;
      }
      throw new TarnException(
          SqlState.OUT_OF_MEMORY,
          "The system has less free memory than memory_limit allows",
          refused);
    }
    Block block;
    synchronized (this) {
      slabs.add(slab);
      withRoom(size).push(slab);
      block = lend(size);
    }
    if (poison) {
      block.memory().fill(POISON);
    }
    return block;
  }

  void give(Block block) {
    if (poison) {
      block.memory().fill(POISON);
    }
    Slab slab = block.slab();
    synchronized (this) {
      if (slab.isFull()) {
        withRoom(slab.blockBytes).push(slab);
      }
      slab.give(block.memory());
      used -= slab.blockBytes;
      if (closed && slab.isUnused()) {
        release(slab);
      }
    }
  }

  private Block lend(long size) {
    ArrayDeque<Slab> candidates = withRoom(size);
    Slab slab = candidates.getFirst();
    Block block = new Block(slab, slab.take());
    if (slab.isFull()) {
      candidates.pop();
    }
    used += size;
    return block;
  }

  private ArrayDeque<Slab> withRoom(long size) {
    return slabsWithRoom.computeIfAbsent(size, _ -> new ArrayDeque<>());
  }

  /** Releases unused slabs, the largest first, until {@code bytes} more fit under the limit. */
  private boolean makeRoom(long bytes) {
    if (reserved + bytes > limit && used + bytes <= limit) {
      Iterator<Slab> unused = unusedSlabs().iterator();
      while (reserved + bytes > limit && unused.hasNext()) {
        release(unused.next());
      }
    }
    return reserved + bytes <= limit;
  }

  private List<Slab> unusedSlabs() {
    return slabs.stream()
        .filter(Slab::isUnused)
        .sorted(Comparator.comparingLong(slab -> -slab.bytes))
        .toList();
  }

  private void release(Slab slab) {
    slabs.remove(slab);
    withRoom(slab.blockBytes).remove(slab);
    reserved -= slab.bytes;
    slab.close();
  }

  /** Powers of two up to a slab, and above that four steps to each doubling. */
  private static long sizeClass(long bytes) {
    long power = Long.highestOneBit(Math.max(bytes, MIN_BLOCK) - 1);
    long step = power / 4;
    return power < MIN_SLAB ? 2 * power : Math.ceilDiv(bytes, step) * step;
  }

  /** Returns unused memory to the system now, and the rest as its allocators close. */
  @Override
  public synchronized void close() {
    closed = true;
    unusedSlabs().forEach(this::release);
  }
}
