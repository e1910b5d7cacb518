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
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An engine's memory outside the heap, under one limit.
 *
 * <p>Fresh memory costs a page fault every 4 KB, so freed blocks are kept for the next query, and
 * go back to the system when the limit needs their room or the engine is idle.
 */
public final class MemoryPool implements AutoCloseable {
  private static final long MIN_BLOCK = 256;
  private static final long MIN_SLAB = 256 << 10;
  private static final byte POISON = (byte) 0xA5;

  private static final long POLL_MILLIS = 2;

  /** A piece of a slab, or with no slab of a {@link Pager}, lent to an allocator. */
  record Block(@Nullable Slab slab, MemorySegment memory) {
    long pooledBytes() {
      return slab == null ? 0 : memory.byteSize();
    }
  }

  private final Set<Slab> slabs = new HashSet<>();
  private final Map<Long, ArrayDeque<Slab>> slabsWithRoom = new HashMap<>();
  private final Claims claims = new Claims();
  private final Tenants tenants = new Tenants();
  private final SpillSpace spillSpace = new SpillSpace();
  private final boolean poison;
  private volatile Faults faults = Faults.NONE;
  private boolean spillForced;
  private long lendings;
  private long lendingsAtTrim;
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

  /** The account of a query. Others wait for its memory until it is closed. */
  public synchronized Allocator newAllocator(String owner, Tenant tenant) {
    Allocator root = newAllocator(owner);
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

  /** The bytes taken from the system, which include those kept for the next query. */
  public synchronized long reserved() {
    return reserved;
  }

  /** Returns unused memory to the system, if none was asked for since the last call. */
  public synchronized void trimIfIdle() {
    if (lendings == lendingsAtTrim) {
      unusedSlabs().forEach(this::release);
    }
    lendingsAtTrim = lendings;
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
    return spillForced ? 0 : claims.allowance(account, limit, used);
  }

  synchronized boolean claim(Allocator account, long bytes) {
    return claims.claim(account, bytes, allowance(account));
  }

  synchronized void settle(Allocator account) {
    claims.drop(account);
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

  Block take(long bytes, Allocator account) {
    if (faults.refusesAllocation()) {
      throw refusal(bytes, account);
    }
    Block block = tryTake(bytes);
    return block != null ? block : await(bytes, account);
  }

  @Nullable Block tryTake(long bytes) {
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
        return null;
      }
      reserved += slabBytes;
    }
    return grow(size, slabBytes);
  }

  /** Waiters poll, so that freeing memory never has to look for them. */
  private Block await(long size, Allocator account) {
    MemoryWaitEvent event = new MemoryWaitEvent();
    event.operator = account.owner();
    event.bytes = size;
    event.begin();
    Tenant tenant;
    synchronized (this) {
      tenant = tenants.startWaiting(account.root());
    }
    try (Tenant.Pause _ = tenant == null ? () -> {} : tenant.pause()) {
      Block block = tryTake(size);
      while (block == null) {
        heedVerdict(size, account, tenant);
        block = tryTake(size);
      }
      event.granted = true;
      return block;
    } finally {
      synchronized (this) {
        tenants.stopWaiting(account.root());
      }
      event.commit();
    }
  }

  private synchronized void heedVerdict(long size, Allocator account, @Nullable Tenant tenant) {
    if (tenant != null) {
      tenant.checkCancelled();
    }
    long sizeClass = sizeClass(size);
    if (closed || !withRoom(sizeClass).isEmpty() || makeRoom(Math.max(sizeClass, MIN_SLAB))) {
      return; // It was freed since the last try.
    }
    switch (tenants.judge(account.root(), size, limit)) {
      case WAIT -> sleep();
      case FAIL -> throw refusal(size, account);
      case RESTART -> tenants.evict(account.root());
    }
  }

  private void sleep() {
    try {
      TimeUnit.MILLISECONDS.timedWait(this, POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TarnException(SqlState.QUERY_CANCELLED, "The query's thread was interrupted", e);
    }
  }

  private synchronized TarnException refusal(long bytes, Allocator account) {
    return new TarnException(
        SqlState.OUT_OF_MEMORY,
        "%s needs %d more bytes, and %d of the %d bytes of memory_limit are in use"
            .formatted(account.owner(), bytes, used, limit));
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

  void give(Slab slab, MemorySegment memory) {
    if (poison) {
      memory.fill(POISON);
    }
    synchronized (this) {
      if (slab.isFull()) {
        withRoom(slab.blockBytes).push(slab);
      }
      slab.give(memory);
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
    lendings++;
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
