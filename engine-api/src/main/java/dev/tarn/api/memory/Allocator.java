package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An account in a {@link MemoryPool}. Closing it frees all that it and its children hold, so an
 * owner frees a single segment only to lower its peak. Any thread may call it.
 */
public final class Allocator implements AutoCloseable {
  private final MemoryPool pool;
  private final @Nullable Allocator parent;
  private final String owner;
  private final IdentityHashMap<MemorySegment, MemoryPool.Block> blocks = new IdentityHashMap<>();
  private final Set<Allocator> children = ConcurrentHashMap.newKeySet();
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private boolean closed;

  Allocator(MemoryPool pool, @Nullable Allocator parent, String owner) {
    this.pool = pool;
    this.parent = parent;
    this.owner = owner;
  }

  /** An account that can be closed before this one, and whose memory counts as this one's too. */
  public Allocator child(String childOwner) {
    Allocator child = new Allocator(pool, this, childOwner);
    children.add(child);
    return child;
  }

  /** A child with the same owner. */
  public Allocator child() {
    return child(owner);
  }

  /** At least {@code bytes} of native memory, aligned to 64 bytes, with arbitrary contents. */
  public MemorySegment allocate(long bytes) {
    MemoryPool.Block block = pool.take(bytes, owner);
    synchronized (this) {
      if (closed) {
        pool.give(block);
        throw new IllegalStateException("The memory of " + owner + " is closed");
      }
      blocks.put(block.memory(), block);
    }
    count(block.memory().byteSize());
    return block.memory();
  }

  /** Like {@link #allocate}, with the first {@code bytes} cleared. */
  public MemorySegment allocateZeroed(long bytes) {
    MemorySegment memory = allocate(bytes);
    memory.asSlice(0, bytes).fill((byte) 0);
    return memory;
  }

  /**
   * Returns {@code memory} if it has {@code bytes}, and otherwise frees it for a larger segment
   * that starts with its first {@code keep} bytes. {@link MemorySegment#NULL} stands for none yet.
   */
  public MemorySegment ensure(MemorySegment memory, long bytes, long keep) {
    return memory.byteSize() >= bytes ? memory : replace(memory, bytes, keep);
  }

  private MemorySegment replace(MemorySegment memory, long bytes, long keep) {
    MemorySegment larger = allocate(keep == 0 ? bytes : Math.max(bytes, 2 * memory.byteSize()));
    MemorySegment.copy(memory, 0, larger, 0, keep);
    free(memory);
    return larger;
  }

  /** Frees a segment that this allocator returned. {@link MemorySegment#NULL} is ignored. */
  public void free(MemorySegment memory) {
    if (memory.byteSize() == 0) {
      return;
    }
    MemoryPool.Block block;
    synchronized (this) {
      block = blocks.remove(memory);
    }
    if (block == null) {
      throw new IllegalStateException(owner + " does not hold the memory that it frees");
    }
    release(block);
  }

  /** The bytes that this account and its children hold now. */
  public long used() {
    return used.get();
  }

  /** The most that {@link #used()} has been. */
  public long peak() {
    return peak.get();
  }

  private void release(MemoryPool.Block block) {
    count(-block.memory().byteSize());
    pool.give(block);
  }

  private void count(long bytes) {
    for (Allocator account = this; account != null; account = account.parent) {
      account.peak.accumulateAndGet(account.used.addAndGet(bytes), Math::max);
    }
  }

  /** Frees everything. No thread may use the memory afterwards. */
  @Override
  public synchronized void close() {
    closed = true;
    children.forEach(Allocator::close);
    blocks.values().forEach(this::release);
    blocks.clear();
    if (parent != null) {
      parent.children.remove(this);
    }
  }
}
