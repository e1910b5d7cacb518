package dev.tarn.api.memory;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request that does not fit, while it waits. It polls, so that freeing memory never has to look
 * for it.
 */
final class Shortage implements AutoCloseable {
  /** Plans, footers and other engines hold memory too, and no {@link Tenant} speaks for them. */
  private static final long LEAST_PATIENCE = Duration.ofMillis(50).toNanos();

  private static final long PATIENCE_FOR_PLACE = Duration.ofMillis(500).toNanos();

  /** What there is too little of. */
  enum Kind {
    LIMIT,
    HEAP,
    /** There is enough, but between other blocks, where it can be neither used nor given back. */
    PLACE
  }

  private final MemoryWaitEvent event = new MemoryWaitEvent();
  private final long since = System.nanoTime();
  private final MemoryPool pool;
  private final long bytes;
  private final Allocator account;
  private final Allocator waiter;

  private Shortage(MemoryPool pool, long bytes, Allocator account) {
    this.pool = pool;
    this.bytes = bytes;
    this.account = account;
    waiter = account.waiter();
    event.operator = account.owner();
    event.bytes = bytes;
    event.begin();
    account.lendCore();
    synchronized (pool) {
      pool.tenants.startWaiting(waiter);
    }
  }

  /**
   * Tries again and again to take memory, or gives up as {@link Tenants} decides.
   *
   * @param lack what is missing, if anything still is. It is asked under the pool's lock.
   * @param attempt is told whether to go past the limit for want of a {@link Kind#PLACE}
   */
  static <T> T await(
      MemoryPool pool,
      long bytes,
      Allocator account,
      Supplier<@Nullable Kind> lack,
      Function<Boolean, @Nullable T> attempt) {
    try (Shortage shortage = new Shortage(pool, bytes, account)) {
      T taken = null;
      while (taken == null) {
        account.checkCancelled();
        boolean insists = false;
        synchronized (pool) {
          Kind kind = lack.get();
          if (kind == Kind.PLACE) {
            insists = !shortage.awaitPlace();
          } else if (kind != null) {
            shortage.endure(kind);
          }
        }
        taken = attempt.apply(insists);
      }
      shortage.event.granted = true;
      return taken;
    }
  }

  /** Waits a little for others to make a place, and returns false if that is in vain. */
  private boolean awaitPlace() {
    boolean hopeful =
        pool.supply.hasAbandoned()
            || (System.nanoTime() - since < PATIENCE_FOR_PLACE && pool.tenants.isAnotherAtWork());
    if (hopeful) {
      pool.sleep();
    }
    return hopeful;
  }

  private void endure(Kind kind) {
    long patience =
        kind == Kind.HEAP && pool.heap.couldGive(bytes, account)
            ? Tenants.PATIENCE
            : LEAST_PATIENCE;
    switch (pool.tenants.judge(waiter, kind == Kind.HEAP ? 0 : bytes, pool.limit())) {
      case WAIT -> pool.sleep();
      case RESTART -> pool.tenants.evict(waiter);
      case FAIL -> {
        if (System.nanoTime() - since >= patience && !pool.supply.hasAbandoned()) {
          throw kind == Kind.HEAP
              ? pool.heap.refusal(bytes, account)
              : pool.refusal(bytes, account);
        }
        pool.sleep();
      }
    }
  }

  @Override
  public void close() {
    synchronized (pool) {
      pool.tenants.stopWaiting(waiter);
    }
    event.commit();
  }
}
