package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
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
  private final AtomicLong spilled = new AtomicLong();
  private final List<SpillFile> files = new ArrayList<>();
  private final Allocator root;
  private @Nullable Pager pager;
  private volatile boolean closed;

  /** What {@link Claims} has granted. */
  volatile long claimed;

  Allocator(MemoryPool pool, @Nullable Allocator parent, String owner) {
    this.pool = pool;
    this.parent = parent;
    this.owner = owner;
    root = parent == null ? this : parent.root;
    pager = parent == null ? null : parent.pager;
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

  /**
   * A child for data that cannot be spilled in pieces. Once it has had its {@link #allowance()},
   * its large blocks, and those of its children, lie in a temporary file and do not count as used.
   */
  public Allocator pageable() {
    return withPager(false);
  }

  /** Like {@link #pageable()}, for data that is known not to fit: it has no allowance. */
  public Allocator paged() {
    return withPager(true);
  }

  private Allocator withPager(boolean always) {
    Allocator child = child();
    child.pager = new Pager(pool, child, always);
    return child;
  }

  /**
   * Asks whether this account may grow to {@code bytes} in all. If so, that much is kept for it
   * until it {@linkplain #settle settles} or closes. If not, its owner should spill.
   */
  public boolean claim(long bytes) {
    return bytes <= claimed || (!closed && pool.claim(this, bytes));
  }

  /** Gives up what was claimed and is not used. */
  public void settle() {
    if (claimed > 0) {
      pool.settle(this);
    }
  }

  /** The most that a {@link #claim} would be granted now. */
  public long allowance() {
    return pool.allowance(this);
  }

  /** The limit of the whole pool. */
  public long limit() {
    return pool.limit();
  }

  /** An empty temporary file, which goes when this account is closed. */
  public synchronized SpillFile newSpillFile() {
    if (closed) {
      throw closedError();
    }
    files.add(new SpillFile(pool, this));
    return files.getLast();
  }

  /** All that this account and its children have written to temporary files. */
  public long spilled() {
    return spilled.get();
  }

  /**
   * At least {@code bytes} of native memory, aligned to 64 bytes, with arbitrary contents. It waits
   * while other queries hold what it needs.
   */
  public MemorySegment allocate(long bytes) {
    MemoryPool.Block block =
        pager != null && pager.wants(bytes)
            ? new MemoryPool.Block(null, pager.take(bytes))
            : pool.take(bytes, this);
    return keep(block);
  }

  /**
   * Like {@link #allocate}, but null in place of a wait or a failure, for memory that is optional.
   */
  public @Nullable MemorySegment tryAllocate(long bytes) {
    MemoryPool.Block block = pool.tryTake(bytes);
    return block == null ? null : keep(block);
  }

  private MemorySegment keep(MemoryPool.Block block) {
    count(block.pooledBytes());
    synchronized (this) {
      if (closed) {
        release(block);
        throw closedError();
      }
      blocks.put(block.memory(), block);
    }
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

  String owner() {
    return owner;
  }

  Allocator root() {
    return root;
  }

  void countSpilled(long bytes) {
    for (Allocator account = this; account != null; account = account.parent) {
      account.spilled.addAndGet(bytes);
    }
  }

  private IllegalStateException closedError() {
    return new IllegalStateException("The memory of " + owner + " is closed");
  }

  private void release(MemoryPool.Block block) {
    count(-block.pooledBytes());
    Slab slab = block.slab();
    if (slab != null) {
      pool.give(slab, block.memory());
    } else {
      Objects.requireNonNull(pager).give(block.memory());
    }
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
    files.forEach(SpillFile::close);
    files.clear();
    settle();
    if (parent == null) {
      pool.leave(this);
    } else {
      if (pager != null && pager != parent.pager) {
        pager.close();
      }
      parent.children.remove(this);
    }
  }
}
