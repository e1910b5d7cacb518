package dev.tarn.runtime.memory;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request for memory that cannot be granted yet. It tries again every few milliseconds, so the
 * code that frees memory never has to look for waiting requests.
 */
final class BlockedRequest implements AutoCloseable {
  /**
   * Even a request that looks hopeless waits this long. Plans, footers and other engines also hold
   * memory, and the {@link AdmissionQueue} does not know when they will free it.
   */
  private static final long MIN_WAIT_NANOS = Duration.ofMillis(50).toNanos();

  private static final long FRAGMENTATION_WAIT_NANOS = Duration.ofMillis(500).toNanos();

  /** Why a request cannot be granted. */
  enum Cause {
    /** The memory limit is used up. */
    LIMIT,
    /** The {@link HeapShare} is used up. */
    HEAP,
    /** The limit has room, but only in gaps between blocks in use, and no gap is large enough. */
    FRAGMENTATION
  }

  private final MemoryWaitEvent event = new MemoryWaitEvent();
  private final long since = System.nanoTime();
  private final MemoryPool pool;
  private final long bytes;
  private final MemoryAccount account;
  private final MemoryAccount queryRoot;

  private BlockedRequest(MemoryPool pool, long bytes, MemoryAccount account) {
    this.pool = pool;
    this.bytes = bytes;
    this.account = account;
    queryRoot = account.requestingRoot();
    event.operator = account.owner();
    event.bytes = bytes;
    event.begin();
    account.yieldCore();
    synchronized (pool.lock) {
      queue().markBlocked(queryRoot);
    }
  }

  /**
   * Repeats an attempt to get memory until it succeeds, or until the {@link AdmissionQueue} decides
   * that the query must restart or fail.
   *
   * @param cause says why the request would fail now, or null if it would not. It is called under
   *     the pool's lock.
   * @param attempt returns null if it fails. Its argument says whether it may go over the limit,
   *     which is allowed only when fragmentation is in the way.
   */
  static <T> T await(
      MemoryPool pool,
      long bytes,
      MemoryAccount account,
      Supplier<@Nullable Cause> cause,
      Function<Boolean, @Nullable T> attempt) {
    try (BlockedRequest request = new BlockedRequest(pool, bytes, account)) {
      T granted = null;
      while (granted == null) {
        account.checkCancelled();
        boolean allowOverLimit = false;
        synchronized (pool.lock) {
          Cause current = cause.get();
          if (current == Cause.FRAGMENTATION) {
            allowOverLimit = !request.waitForGap();
          } else if (current != null) {
            request.waitRestartOrFail(current);
          }
        }
        granted = attempt.apply(allowOverLimit);
      }
      request.event.granted = true;
      return granted;
    }
  }

  private AdmissionQueue queue() {
    return pool.budget().admission;
  }

  /** Waits briefly for others to free a large enough range. Returns false if none is expected. */
  private boolean waitForGap() {
    boolean gapExpected =
        pool.budget().hasAbandonedRegion()
            || (System.nanoTime() - since < FRAGMENTATION_WAIT_NANOS
                && queue().isAnotherQueryActive());
    if (gapExpected) {
      pool.lock.waitBriefly();
    }
    return gapExpected;
  }

  private void waitRestartOrFail(Cause cause) {
    MemoryBudget budget = pool.budget();
    HeapShare heap = pool.heap.share;
    long minWait =
        cause == Cause.HEAP && heap.fitsAlone(bytes, account)
            ? AdmissionQueue.TIMEOUT_NANOS
            : MIN_WAIT_NANOS;
    switch (queue().chooseAction(queryRoot, cause == Cause.HEAP ? 0 : bytes, budget.limit())) {
      case WAIT -> pool.lock.waitBriefly();
      case RESTART -> queue().requestRestart(queryRoot);
      case FAIL -> {
        if (System.nanoTime() - since >= minWait && !budget.hasAbandonedRegion()) {
          throw cause == Cause.HEAP
              ? heap.exceededError(bytes, account)
              : budget.exceededError(bytes, account);
        }
        pool.lock.waitBriefly();
      }
    }
  }

  @Override
  public void close() {
    synchronized (pool.lock) {
      queue().markUnblocked(queryRoot);
    }
    event.commit();
  }
}
