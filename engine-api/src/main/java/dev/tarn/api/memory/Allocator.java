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
  /** Simple work on this many rows takes a few milliseconds. */
  public static final int ROWS_PER_CHECK = 1 << 16;

  /** The JVM cannot collect garbage, nor a query stop, during one fill or copy. */
  private static final long MAX_STEP = 4 << 20;

  private final MemoryPool pool;
  private final @Nullable Allocator parent;
  private final String owner;
  private final IdentityHashMap<MemorySegment, NativeMemory.Block> blocks = new IdentityHashMap<>();
  private final Set<Allocator> children = ConcurrentHashMap.newKeySet();
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  private final AtomicLong spilled = new AtomicLong();
  private final List<SpillFile> files = new ArrayList<>();
  private final Allocator root;
  private final @Nullable RunningQuery query;
  private long heapBytes;
  private long planBytes;
  private @Nullable Pager pager;
  private volatile boolean closed;

  /** What {@link Reservations} has granted. */
  volatile long reserved;

  /** The heap that this account and all others under its root have charged. */
  final AtomicLong heapOfRoot;

  Allocator(MemoryPool pool, String owner, @Nullable RunningQuery query) {
    this.pool = pool;
    this.owner = owner;
    this.query = query;
    parent = null;
    root = this;
    heapOfRoot = new AtomicLong();
  }

  private Allocator(Allocator parent, String owner) {
    this.parent = parent;
    this.owner = owner;
    pool = parent.pool;
    query = parent.query;
    root = parent.root;
    heapOfRoot = parent.heapOfRoot;
    pager = parent.pager;
  }

  /** An account that can be closed before this one, and whose memory counts as this one's too. */
  public Allocator child(String childOwner) {
    Allocator child = new Allocator(this, childOwner);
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
    if (bytes <= reserved) {
      return true;
    }
    synchronized (pool.lock) {
      return !closed && pool.budget().reservations.tryReserve(this, bytes, allowance());
    }
  }

  /** Gives up what was claimed and is not used. */
  public void settle() {
    if (reserved > 0) {
      synchronized (pool.lock) {
        pool.budget().reservations.release(this);
      }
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
    NativeMemory.Block block =
        pager != null && pager.shouldPage(bytes)
            ? new NativeMemory.Block(null, pager.allocate(bytes))
            : pool.nativeMemory.allocate(bytes, this);
    return keep(block);
  }

  /**
   * Like {@link #allocate}, but null in place of a wait or a failure, for memory that is optional.
   */
  public @Nullable MemorySegment tryAllocate(long bytes) {
    NativeMemory.Block block = pool.nativeMemory.tryAllocate(bytes, this, false);
    return block == null ? null : keep(block);
  }

  private MemorySegment keep(NativeMemory.Block block) {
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
    fill(memory, bytes, (byte) 0);
    return memory;
  }

  /** Sets the first {@code bytes} of some memory, or stops early if the query is cancelled. */
  public void fill(MemorySegment memory, long bytes, byte value) {
    for (long done = 0; done < bytes; done += MAX_STEP) {
      checkCancelledAfter(done);
      memory.asSlice(done, Math.min(MAX_STEP, bytes - done)).fill(value);
    }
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
    for (long done = 0; done < keep; done += MAX_STEP) {
      checkCancelledAfter(done);
      MemorySegment.copy(memory, done, larger, done, Math.min(MAX_STEP, keep - done));
    }
    free(memory);
    return larger;
  }

  private void checkCancelledAfter(long done) {
    if (done > 0) {
      checkCancelled();
    }
  }

  /**
   * Counts objects that the caller is about to make on the Java heap, against the limit and against
   * the part of the heap that queries may fill, until {@link #refundHeap} or {@link #close}. It
   * waits and fails as {@link #allocate} does.
   */
  public void chargeHeap(long bytes) {
    pool.heap.charge(bytes, bytes, this);
    count(bytes);
    heapOfRoot.addAndGet(bytes);
    synchronized (this) {
      heapBytes += bytes;
      if (closed) {
        refundHeap(bytes);
        throw closedError();
      }
    }
  }

  /** Says that objects which were charged for are garbage now. */
  public synchronized void refundHeap(long bytes) {
    long refund = Math.min(bytes, heapBytes);
    if (refund > 0) {
      heapBytes -= refund;
      heapOfRoot.addAndGet(-refund);
      count(-refund);
      pool.heap.refund(refund, refund);
    }
  }

  /**
   * Like {@link #chargeHeap}, for a plan and its workers' scratch arrays. They do not grow with the
   * data, so they are outside the limit. They are refunded on {@link #close}.
   */
  public void chargePlan(long bytes) {
    pool.heap.charge(bytes, 0, this);
    heapOfRoot.addAndGet(bytes);
    synchronized (this) {
      planBytes += bytes;
      if (closed) {
        refundPlan();
        throw closedError();
      }
    }
  }

  /** Whether the heap has room for the arrays of a query's worker with this number, from 0. */
  public boolean hasHeapForWorker(int index) {
    return pool.heap.share.admitsWorker(index);
  }

  private void refundPlan() {
    if (planBytes > 0) {
      heapOfRoot.addAndGet(-planBytes);
      pool.heap.refund(planBytes, 0);
      planBytes = 0;
    }
  }

  /**
   * Does work for the query whose account this is, which then waits if any of its requests does.
   */
  public void runAsWorker(Runnable work) {
    CurrentQuery.run(root, work);
  }

  /** Throws if the query that this memory is wanted for was cancelled or has failed. */
  public void checkCancelled() {
    RunningQuery requester = requestingRoot().query;
    if (requester != null) {
      requester.checkCancelled();
    }
  }

  /** For a loop over any number of rows: {@link #checkCancelled}, once in a while. */
  public void checkCancelledAt(long row) {
    if ((row & (ROWS_PER_CHECK - 1)) == ROWS_PER_CHECK - 1) {
      checkCancelled();
    }
  }

  void yieldCore() {
    RunningQuery requester = requestingRoot().query;
    if (requester != null) {
      requester.yieldCore();
    }
  }

  /** The root account of the query that waits for a request, or else this account's own root. */
  Allocator requestingRoot() {
    Allocator current = query == null ? CurrentQuery.account() : null;
    return current != null && current.pool == pool && !current.closed ? current : root;
  }

  /** Frees a segment that this allocator returned. {@link MemorySegment#NULL} is ignored. */
  public void free(MemorySegment memory) {
    if (memory.byteSize() == 0) {
      return;
    }
    NativeMemory.Block block;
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

  MemoryPool pool() {
    return pool;
  }

  String owner() {
    return owner;
  }

  void countSpilled(long bytes) {
    for (Allocator account = this; account != null; account = account.parent) {
      account.spilled.addAndGet(bytes);
    }
  }

  private IllegalStateException closedError() {
    return new IllegalStateException("The memory of " + owner + " is closed");
  }

  private void release(NativeMemory.Block block) {
    count(-block.pooledBytes());
    Slab slab = block.slab();
    if (slab != null) {
      pool.nativeMemory.free(slab, block.memory());
    } else {
      Objects.requireNonNull(pager).free(block.memory());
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
    refundHeap(heapBytes);
    refundPlan();
    files.forEach(SpillFile::close);
    files.clear();
    settle();
    if (parent == null) {
      synchronized (pool.lock) {
        pool.budget().admission.remove(this);
      }
    } else {
      if (pager != null && pager != parent.pager) {
        pager.close();
      }
      parent.children.remove(this);
    }
  }
}
