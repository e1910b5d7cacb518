package dev.tarn.api.memory;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request that does not fit, while it waits. It polls, so that freeing memory never has to look
 * for it.
 */
final class Shortage implements AutoCloseable {
  /** Plans, footers and other engines hold memory too, and no {@link Tenant} speaks for them. */
  private static final long LEAST_PATIENCE = Duration.ofMillis(50).toNanos();

  /** What there is too little of. */
  enum Kind {
    LIMIT,
    HEAP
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
   */
  static <T> T await(
      MemoryPool pool,
      long bytes,
      Allocator account,
      Supplier<@Nullable Kind> lack,
      Supplier<@Nullable T> attempt) {
    try (Shortage shortage = new Shortage(pool, bytes, account)) {
      T taken = null;
      while (taken == null) {
        account.checkCancelled();
        synchronized (pool) {
          Kind kind = lack.get();
          if (kind != null) {
            shortage.endure(kind);
          }
        }
        taken = attempt.get();
      }
      shortage.event.granted = true;
      return taken;
    }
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
