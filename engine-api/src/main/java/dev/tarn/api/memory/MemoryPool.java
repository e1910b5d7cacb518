package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An engine's memory under one limit: blocks outside the heap, what queries charge for on the heap,
 * and a cache.
 *
 * <p>Fresh memory costs a page fault every 4 KB, so freed blocks are kept for the next query. They
 * go back to the system, and after them the cache, when the limit needs their room.
 */
public final class MemoryPool implements AutoCloseable {
  private static final byte POISON = (byte) 0xA5;
  static final long POLL_MILLIS = 2;

  private static final int CACHE_SHARE = 4;

  /** Reading from an object store is slow, so the cache outlasts a user's pause for thought. */
  private static final Duration CACHE_LIFE = Duration.ofMinutes(10);

  /** A piece of a slab, or with no slab of a {@link Pager}, lent to an allocator. */
  record Block(@Nullable Slab slab, MemorySegment memory) {
    long pooledBytes() {
      return slab == null ? 0 : memory.byteSize();
    }
  }

  final Supply supply = new Supply();
  final Tenants tenants = new Tenants();
  final HeapShare heap;
  private final Slabs slabs = new Slabs();
  private final Cache cache = new Cache();
  private final Claims claims = new Claims();

  private final SpillSpace spillSpace = new SpillSpace();

  private final boolean poison;
  private volatile Faults faults = Faults.NONE;
  private boolean spillForced;
  private long lendings;
  private long lendingsAtTrim;
  private long limit;
  private long inSlabs;
  private long onHeap;
  private long lent;

  private boolean closed;

  /**
   * Makes an empty pool.
   *
   * @param poison whether to overwrite fresh and freed memory, so that tests see a stale read
   */
  public MemoryPool(long limit, boolean poison) {
    this(limit, poison, HeapShare.OF_JVM);
  }

  public MemoryPool(long limit, boolean poison, HeapShare heap) {
    this.limit = limit;
    this.poison = poison;
    this.heap = heap;
  }

  /** A new account in this pool. An error names its {@code owner} when the limit is reached. */
  public Allocator newAllocator(String owner) {
    return new Allocator(this, owner, null);
  }

  /** The account of a query. Others wait for its memory until it is closed. */
  public synchronized Allocator newAllocator(String owner, Tenant tenant) {
    Allocator root = new Allocator(this, owner, tenant);
    tenants.enter(root, tenant);
    return root;
  }

  public SpillSpace spillSpace() {
    return spillSpace;
  }

  /** For tests: refuses every claim, so that all operators spill. */
  public synchronized void forceSpilling(boolean forced) {
    spillForced = forced;
  }

  public void setFaults(Faults faults) {
    this.faults = faults;
  }

  Faults faults() {
    return faults;
  }

  public synchronized long limit() {
    return limit;
  }

  public void setLimit(long limit) {
    List<Slab> surplus;
    synchronized (this) {
      this.limit = limit;
      cache.shrinkTo(cacheLimit());
      surplus = makeRoom(0);
    }
    surplus.forEach(Slab::close);
  }

  /** The bytes that allocators hold now. */
  public synchronized long used() {
    return lent + onHeap;
  }

  /** All that counts against the limit: also the cache, and blocks kept for the next query. */
  public synchronized long reserved() {
    return inSlabs + onHeap + cache.bytes();
  }

  /** What was last {@linkplain #cache cached} under a key, unless it has had to go. */
  public synchronized <T> @Nullable T cached(Object key, Class<T> type) {
    return type.cast(cache.get(key));
  }

  /**
   * Keeps an object of about so many bytes while there is room, in a quarter of the limit at most.
   */
  public void cache(Object key, Object value, long bytes) {
    List<Slab> surplus = List.of();
    synchronized (this) {
      cache.remove(key);
      if (!closed && bytes <= cacheLimit() && canFit(bytes)) {
        cache.shrinkTo(cacheLimit() - bytes);
        surplus = makeRoom(bytes);
        cache.add(key, value, bytes);
      }
    }
    supply.discard(surplus);
  }

  private long cacheLimit() {
    return Math.min(limit / CACHE_SHARE, heap.cacheBytes());
  }

  /** Drops what is old in the cache, and unused blocks if none was lent since the last call. */
  public void trimIfIdle() {
    List<Slab> surplus;
    synchronized (this) {
      cache.dropUnusedFor(CACHE_LIFE);
      surplus = removeUnused(lendings == lendingsAtTrim ? Long.MAX_VALUE : 0);
      lendingsAtTrim = lendings;
    }
    supply.discard(surplus);
  }

  /** Makes an evicted query wait until it has a chance, or is {@code cancelled}. */
  public synchronized void awaitVacancy(BooleanSupplier cancelled) {
    tenants.countEvicted(1);
    try {
      while (!cancelled.getAsBoolean() && !tenants.takeVacancy()) {
        sleep();
      }
    } finally {
      tenants.countEvicted(-1);
    }
  }

  synchronized void leave(Allocator root) {
    tenants.leave(root);
  }

  synchronized long allowance(Allocator account) {
    return spillForced ? 0 : claims.allowance(account, limit, used());
  }

  synchronized boolean claim(Allocator account, long bytes) {
    return claims.claim(account, bytes, allowance(account));
  }

  synchronized void settle(Allocator account) {
    claims.drop(account);
  }

  Block take(long bytes, Allocator account) {
    if (faults.refusesAllocation()) {
      throw refusal(bytes, account);
    }
    Block block = tryTake(bytes, account);
    if (block != null) {
      return block;
    }
    long size = Slabs.blockBytes(bytes);
    return Shortage.await(
        this,
        bytes,
        account,
        () ->
            closed || slabs.hasRoom(size) || canFit(Slabs.slabBytes(size))
                ? null
                : Shortage.Kind.LIMIT,
        () -> tryTake(bytes, account));
  }

  @Nullable Block tryTake(long bytes, Allocator account) {
    long size = Slabs.blockBytes(bytes);
    long slabBytes = Slabs.slabBytes(size);
    List<Slab> surplus;
    synchronized (this) {
      checkOpen();
      if (slabs.hasRoom(size)) {
        return lend(size);
      }
      if (!canFit(slabBytes)) {
        return null;
      }
      surplus = makeRoom(slabBytes);
      inSlabs += slabBytes;
    }
    Slab slab = supply.make(size, surplus, account, unwanted -> adopt(unwanted, slabBytes));
    Block block;
    synchronized (this) {
      slabs.add(slab);
      block = lend(size);
    }
    if (poison) {
      block.memory().fill(POISON);
    }
    return block;
  }

  /** Ends the making of a slab that nobody waits for any more. */
  private void adopt(@Nullable Slab slab, long slabBytes) {
    List<Slab> surplus;
    synchronized (this) {
      if (slab == null) {
        inSlabs -= slabBytes;
      } else {
        slabs.add(slab);
      }
      surplus = removeSurplus();
    }
    surplus.forEach(Slab::close);
  }

  private Block lend(long size) {
    lent += size;
    lendings++;
    return slabs.take(size);
  }

  void give(Slab slab, MemorySegment memory) {
    if (poison) {
      memory.fill(POISON);
    }
    List<Slab> surplus;
    synchronized (this) {
      slabs.give(slab, memory);
      lent -= slab.blockBytes;
      surplus = removeSurplus();
    }
    surplus.forEach(Slab::close);
  }

  /** Takes bytes of the heap, of which some are {@code counted} against the limit too. */
  void takeHeap(long bytes, long counted, Allocator account) {
    if (counted > 0 && faults.refusesAllocation()) {
      throw refusal(bytes, account);
    }
    if (!heap.couldGive(bytes, account)) {
      throw heap.refusal(bytes, account);
    }
    if (!tryTakeHeap(bytes, counted)) {
      var _ =
          Shortage.await(
              this,
              bytes,
              account,
              () ->
                  closed
                      ? null
                      : !heap.hasRoom(bytes)
                          ? Shortage.Kind.HEAP
                          : canFit(counted) ? null : Shortage.Kind.LIMIT,
              () -> tryTakeHeap(bytes, counted) ? account : null);
    }
  }

  private boolean tryTakeHeap(long bytes, long counted) {
    List<Slab> surplus;
    synchronized (this) {
      checkOpen();
      if (!canFit(counted) || !heap.tryTake(bytes)) {
        return false;
      }
      cache.shrinkTo(cacheLimit());
      surplus = makeRoom(counted);
      onHeap += counted;
    }
    supply.discard(surplus);
    return true;
  }

  synchronized void giveHeap(long bytes, long counted) {
    onHeap -= counted;
    heap.give(bytes);
  }

  private void checkOpen() {
    if (closed) {
      throw new TarnException(SqlState.CONNECTION_CLOSED, "The engine is closed");
    }
  }

  private boolean canFit(long bytes) {
    return bytes == 0 || bytes <= limit - (inSlabs - slabs.unusedBytes() + onHeap);
  }

  /** Gives up what is only kept, until {@code bytes} more fit. The caller closes the slabs. */
  private List<Slab> makeRoom(long bytes) {
    List<Slab> surplus = removeUnused(reserved() + bytes - limit);
    cache.shrinkTo(limit - bytes - inSlabs - onHeap);
    return surplus;
  }

  private List<Slab> removeSurplus() {
    return closed ? removeUnused(Long.MAX_VALUE) : reserved() > limit ? makeRoom(0) : List.of();
  }

  private List<Slab> removeUnused(long bytes) {
    List<Slab> removed = slabs.removeUnused(bytes);
    inSlabs -= Slab.bytes(removed);
    return removed;
  }

  /** Waits a moment. The caller has the lock. */
  void sleep() {
    try {
      TimeUnit.MILLISECONDS.timedWait(this, POLL_MILLIS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static TarnException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new TarnException(SqlState.QUERY_CANCELLED, "The query's thread was interrupted", cause);
  }

  synchronized TarnException refusal(long bytes, Allocator account) {
    return new TarnException(
        SqlState.OUT_OF_MEMORY,
        "%s needs %d more bytes, and %d of the %d bytes of memory_limit are in use"
            .formatted(account.owner(), bytes, used(), limit));
  }

  /** Returns unused memory to the system now, and the rest as its allocators close. */
  @Override
  public void close() {
    List<Slab> surplus;
    synchronized (this) {
      closed = true;
      cache.dropUnusedFor(Duration.ZERO);
      surplus = removeSurplus();
    }
    surplus.forEach(Slab::close);
    supply.finish();
  }
}
