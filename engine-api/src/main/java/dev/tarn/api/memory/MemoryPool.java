package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An engine's memory under one limit: blocks outside the heap, what queries charge for on the heap,
 * and a cache.
 *
 * <p>Fresh memory costs a page fault every 4 KB, so empty {@link Regions} are kept for the next
 * query. They go back to the system, and after them the cache, when the limit needs their room.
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
  private final Regions regions = new Regions();
  private final Slabs slabs = new Slabs(regions);
  private final Cache cache;
  private final Claims claims = new Claims();

  private final SpillSpace spillSpace = new SpillSpace();

  private final boolean poison;
  private volatile Faults faults = Faults.NONE;
  private boolean spillForced;
  private long lendings;
  private long lendingsAtTrim;
  private long limit;

  /**
   * The regions that are being made, those of them that others can share, and the slabs for which.
   */
  private long ordered;

  private long orderedShared;
  private long promised;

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
    cache = new Cache(heap);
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
    synchronized (this) {
      this.limit = limit;
      cache.shrinkTo(cacheLimit());
    }
    dropSurplus();
  }

  /** The bytes that allocators hold now. */
  public synchronized long used() {
    return lent + onHeap;
  }

  /** All that counts against the limit: also the cache, and the free parts of regions. */
  public synchronized long reserved() {
    return regions.bytes() + ordered + onHeap + cache.bytes();
  }

  /** What was last {@linkplain #cache cached} under a key, unless it has had to go. */
  public synchronized <T> @Nullable T cached(Object key, Class<T> type) {
    return type.cast(cache.get(key));
  }

  /**
   * Keeps an object of about so many bytes while there is room, in a quarter of the limit at most.
   */
  public void cache(Object key, Object value, long bytes) {
    List<Region> surplus = List.of();
    synchronized (this) {
      cache.remove(key);
      if (!closed && bytes <= Math.min(cacheLimit(), room())) {
        cache.shrinkTo(cacheLimit() - bytes);
        surplus = makeRoom(bytes);
        cache.add(key, value, bytes);
      }
    }
    supply.discard(surplus);
  }

  private long cacheLimit() {
    return Math.min(limit / CACHE_SHARE, cache.mostBytes());
  }

  /**
   * Drops what is old in the cache or has lost its room to other engines, and empty regions if no
   * block was lent since the last call.
   */
  public void trimIfIdle() {
    List<Region> surplus;
    synchronized (this) {
      cache.dropUnusedFor(CACHE_LIFE);
      cache.shrinkTo(cacheLimit());
      surplus = regions.removeEmpty(lendings == lendingsAtTrim ? Long.MAX_VALUE : 0);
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
    Block block = tryTake(bytes, account, false);
    long size = Slabs.blockBytes(bytes);
    return block != null
        ? block
        : Shortage.await(
            this,
            bytes,
            account,
            () -> slabs.hasRoom(size) ? null : lack(Slabs.slabBytes(size)),
            insists -> tryTake(bytes, account, insists));
  }

  /**
   * If it {@code insists}, a block that only finds no place among the regions gets one past the
   * limit.
   */
  @Nullable Block tryTake(long bytes, Allocator account, boolean insists) {
    long size = Slabs.blockBytes(bytes);
    long slabBytes = Slabs.slabBytes(size);
    long regionBytes;
    List<Region> surplus;
    synchronized (this) {
      while (true) {
        checkOpen();
        if (!slabs.hasRoom(size) && !canFit(slabBytes)) {
          return null;
        }
        Block block = lend(size);
        if (block != null) {
          return block;
        }
        regionBytes = Math.max(slabBytes, Math.min(regions.nextBytes(slabBytes), room()));
        // Many workers that ask at once at most double the pool.
        boolean enoughOrdered =
            regionBytes <= Regions.SHARED_BYTES && orderedShared + regionBytes > regions.bytes();
        if (orderedShared == 0 || (slabBytes <= room() && !enoughOrdered)) {
          break;
        }
        account.checkCancelled();
        sleep();
      }
      if (slabBytes > room() && !insists) {
        return null;
      }
      surplus = makeRoom(regionBytes);
      countOrder(regionBytes, slabBytes, 1);
    }
    return grow(regionBytes, size, surplus, account);
  }

  private Block grow(long regionBytes, long size, List<Region> surplus, Allocator account) {
    long slabBytes = Slabs.slabBytes(size);
    Region region =
        supply.make(
            regionBytes,
            surplus,
            account,
            unwanted -> {
              synchronized (this) {
                receive(unwanted, regionBytes, slabBytes);
              }
              dropSurplus();
            });
    if (poison) {
      region.memory.fill(POISON);
    }
    synchronized (this) {
      receive(region, regionBytes, slabBytes);
      return Objects.requireNonNull(lend(size));
    }
  }

  private void receive(@Nullable Region region, long regionBytes, long slabBytes) {
    countOrder(regionBytes, slabBytes, -1);
    if (region != null) {
      regions.add(region);
    }
    notifyAll();
  }

  private void countOrder(long regionBytes, long slabBytes, int sign) {
    ordered += sign * regionBytes;
    orderedShared += regionBytes <= Regions.SHARED_BYTES ? sign * regionBytes : 0;
    promised += sign * slabBytes;
  }

  private @Nullable Block lend(long size) {
    Block block = slabs.take(size);
    if (block != null) {
      lent += size;
      lendings++;
    }
    return block;
  }

  void give(Slab slab, MemorySegment memory) {
    if (poison) {
      memory.fill(POISON);
    }
    synchronized (this) {
      slabs.give(slab, memory);
      lent -= slab.blockBytes;
      if (!closed && reserved() <= limit) {
        return;
      }
    }
    dropSurplus();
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
                  !heap.hasRoom(bytes)
                      ? Shortage.Kind.HEAP
                      : canFit(counted) ? null : Shortage.Kind.LIMIT,
              _ -> tryTakeHeap(bytes, counted) ? account : null);
    }
  }

  /**
   * It needs no place in a region, and does not wait for one to go: kernels charge in each batch.
   */
  private boolean tryTakeHeap(long bytes, long counted) {
    List<Region> surplus;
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

  /** Whether the limit allows so many more bytes to be in use. */
  private boolean canFit(long bytes) {
    return bytes == 0 || bytes <= limit - (slabs.bytes() + promised + onHeap);
  }

  /** How much more could be taken from the system, if the empty regions and the cache went. */
  private long room() {
    return limit - (regions.bytes() - regions.emptyBytes() + ordered + onHeap);
  }

  private Shortage.@Nullable Kind lack(long bytes) {
    return !canFit(bytes)
        ? Shortage.Kind.LIMIT
        : bytes > Math.max(room(), 0) ? Shortage.Kind.PLACE : null;
  }

  /** Gives up what is only kept, until {@code bytes} more fit. The caller closes the regions. */
  private List<Region> makeRoom(long bytes) {
    List<Region> surplus = regions.removeEmpty(reserved() + bytes - limit);
    cache.shrinkTo(limit - bytes - (reserved() - cache.bytes()));
    return surplus;
  }

  private void dropSurplus() {
    List<Region> surplus;
    synchronized (this) {
      surplus = closed ? regions.removeEmpty(Long.MAX_VALUE) : makeRoom(0);
    }
    surplus.forEach(Region::close);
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
    synchronized (this) {
      closed = true;
      cache.dropUnusedFor(Duration.ZERO);
    }
    dropSurplus();
    supply.finish();
  }
}
