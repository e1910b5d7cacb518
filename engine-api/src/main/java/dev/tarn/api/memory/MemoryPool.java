package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
  private static final long POLL_MILLIS = 2;
  private static final int CACHE_SHARE = 4;

  /** Reading from an object store is slow, so the cache outlasts a user's pause for thought. */
  private static final Duration CACHE_LIFE = Duration.ofMinutes(10);

  /** A piece of a slab, or with no slab of a {@link Pager}, lent to an allocator. */
  record Block(@Nullable Slab slab, MemorySegment memory) {
    long pooledBytes() {
      return slab == null ? 0 : memory.byteSize();
    }
  }

  final Chores chores = new Chores();
  private final Slabs slabs = new Slabs();
  private final Cache cache = new Cache();
  private final Claims claims = new Claims();
  private final Tenants tenants = new Tenants();
  private final SpillSpace spillSpace = new SpillSpace();
  private final HeapShare heap;
  private final boolean poison;
  private volatile Faults faults = Faults.NONE;
  private boolean spillForced;
  private long lendings;
  private long lendingsAtTrim;
  private long limit;
  private long inSlabs;
  private long onHeap;
  private long lent;
  private int slabsAbandoned;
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
   * Keeps an object of about so many bytes while there is room, in a quarter of the limit and of
   * the heap at most.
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
    discard(surplus);
  }

  private long cacheLimit() {
    return Math.min(limit, Runtime.getRuntime().maxMemory()) / CACHE_SHARE;
  }

  /** Drops what is old in the cache, and unused blocks if none was lent since the last call. */
  public void trimIfIdle() {
    List<Slab> surplus;
    synchronized (this) {
      cache.dropUnusedFor(CACHE_LIFE);
      surplus = removeUnused(lendings == lendingsAtTrim ? Long.MAX_VALUE : 0);
      lendingsAtTrim = lendings;
    }
    discard(surplus);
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
    try (Wait wait = new Wait(bytes, account)) {
      for (; block == null; block = tryTake(bytes, account)) {
        synchronized (this) {
          wait.unless(slabs.hasRoom(size) || canFit(Slabs.slabBytes(size)));
        }
      }
      wait.event.granted = true;
      return block;
    }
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
    Slab slab = newSlab(size, surplus, account);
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
    if (bytes > heap.bytes - account.heapInAll.get()) {
      throw heapRefusal(bytes, account);
    }
    if (!tryTakeHeap(bytes, counted)) {
      try (Wait wait = new Wait(bytes, account)) {
        do {
          synchronized (this) {
            wait.isForHeap = !heap.hasRoom(bytes);
            wait.unless(!wait.isForHeap && canFit(counted));
          }
        } while (!tryTakeHeap(bytes, counted));
        wait.event.granted = true;
      }
    }
  }

  private boolean tryTakeHeap(long bytes, long counted) {
    List<Slab> surplus;
    synchronized (this) {
      checkOpen();
      if (!canFit(counted) || !heap.tryTake(bytes)) {
        return false;
      }
      surplus = makeRoom(counted);
      onHeap += counted;
    }
    discard(surplus);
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

  private void discard(List<Slab> surplus) {
    chores.start(Slab.bytes(surplus), () -> surplus.forEach(Slab::close));
  }

  /** Makes a slab that is counted already, once those that made room for it are gone. */
  private Slab newSlab(long size, List<Slab> surplus, Allocator account) {
    long slabBytes = Slabs.slabBytes(size);
    CompletableFuture<Slab> made = new CompletableFuture<>();
    chores.start(
        slabBytes + Slab.bytes(surplus),
        () -> {
          try {
            surplus.forEach(Slab::close);
            made.complete(new Slab(size, slabBytes));
          } catch (Throwable refused) {
            synchronized (this) {
              inSlabs -= slabBytes;
            }
            made.completeExceptionally(refused);
          }
        });
    try {
      return await(made, account);
    } catch (TarnException stopped) {
      abandon(made);
      throw stopped;
    }
  }

  private static Slab await(Future<Slab> made, Allocator account) {
    while (true) {
      try {
        return made.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        account.checkCancelled();
      } catch (InterruptedException e) {
        throw interrupted(e);
      } catch (ExecutionException e) {
        throw new TarnException(
            SqlState.OUT_OF_MEMORY,
            account.owner() + " needs more memory than the system has. Lower memory_limit",
            e.getCause());
      }
    }
  }

  /** A slab that nobody waits for any more joins the unused ones when it is ready. */
  private void abandon(CompletableFuture<Slab> made) {
    synchronized (this) {
      slabsAbandoned++;
    }
    var _ =
        made.whenComplete(
            (slab, _) -> {
              List<Slab> surplus;
              synchronized (this) {
                slabsAbandoned--;
                if (slab != null) {
                  slabs.add(slab);
                }
                surplus = removeSurplus();
              }
              surplus.forEach(Slab::close);
            });
  }

  /** A request that does not fit. It polls, so that freeing memory never has to look for it. */
  private final class Wait implements AutoCloseable {
    final MemoryWaitEvent event = new MemoryWaitEvent();
    boolean isForHeap;
    private final long since = System.nanoTime();
    private final long bytes;
    private final Allocator account;
    private final Allocator waiter;

    Wait(long bytes, Allocator account) {
      this.bytes = bytes;
      waiter = account.waiter();
      this.account = account;
      event.operator = account.owner();
      event.bytes = bytes;
      event.begin();
      account.lendCore();
      synchronized (MemoryPool.this) {
        tenants.startWaiting(waiter);
      }
    }

    /** Waits a moment or gives up, unless there is room by now. The caller has the pool's lock. */
    void unless(boolean hasRoom) {
      account.checkCancelled();
      if (hasRoom || closed) {
        return;
      }
      Tenants.Verdict verdict =
          slabsAbandoned > 0
              ? Tenants.Verdict.WAIT
              : tenants.judge(waiter, isForHeap ? 0 : bytes, limit);
      // The heap is also held by plans and by other engines, of which the tenants know nothing.
      boolean hopeful =
          isForHeap
              && bytes <= heap.bytes - account.heapInAll.get()
              && System.nanoTime() - since < Tenants.PATIENCE;
      switch (verdict == Tenants.Verdict.FAIL && hopeful ? Tenants.Verdict.WAIT : verdict) {
        case WAIT -> sleep();
        case FAIL -> throw isForHeap ? heapRefusal(bytes, account) : refusal(bytes, account);
        case RESTART -> tenants.evict(waiter);
      }
    }

    @Override
    public void close() {
      synchronized (MemoryPool.this) {
        tenants.stopWaiting(waiter);
      }
      event.commit();
    }
  }

  private void sleep() {
    try {
      TimeUnit.MILLISECONDS.timedWait(this, POLL_MILLIS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static TarnException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new TarnException(SqlState.QUERY_CANCELLED, "The query's thread was interrupted", cause);
  }

  private synchronized TarnException refusal(long bytes, Allocator account) {
    return new TarnException(
        SqlState.OUT_OF_MEMORY,
        "%s needs %d more bytes, and %d of the %d bytes of memory_limit are in use"
            .formatted(account.owner(), bytes, used(), limit));
  }

  private TarnException heapRefusal(long bytes, Allocator account) {
    return new TarnException(
        SqlState.OUT_OF_MEMORY,
        "%s needs %d more bytes of the Java heap, and queries use %d of the %d that they may, a third of -Xmx"
            .formatted(account.owner(), bytes, heap.used(), heap.bytes));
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
    chores.finish();
  }
}
