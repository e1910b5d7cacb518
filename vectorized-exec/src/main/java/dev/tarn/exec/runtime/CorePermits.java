package dev.tarn.exec.runtime;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A fair semaphore with one permit for each processor. A worker needs a permit to run.
 *
 * <p>Waiting workers get permits in the order of their arrival, except that a query that has
 * already run for a long time is queued as if it had arrived a little later. A worker may fail to
 * release its permit in time, because it is in a slow function or waits for a lock. The permit is
 * then revoked: the worker keeps running without one, and joins the queue at its next chance.
 */
final class CorePermits {
  private static final long GRACE_NANOS = Duration.ofMillis(20).toNanos();
  private static final long MAX_QUEUE_PENALTY_NANOS = Duration.ofMillis(200).toNanos();

  /** The processor time that the workers of one query have used. The permits' lock guards it. */
  static final class QueryUsage {
    private long usedNanos;
    private boolean unlimited;
  }

  private record Permit(QueryUsage usage, long since) {}

  private record Waiter(QueryUsage usage, long queueTime, Thread thread, Condition granted) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Thread, Permit> holders = new HashMap<>();
  private final Set<Thread> withoutPermit = new HashSet<>();
  private final PriorityQueue<Waiter> waiters =
      new PriorityQueue<>((left, right) -> Long.signum(left.queueTime - right.queueTime));
  private final int count;
  private long contendedSince;

  /** The one waiter that wakes up periodically to revoke permits that were held for too long. */
  private @Nullable Waiter timeoutChecker;

  private volatile boolean contended;

  CorePermits(int count) {
    this.count = count;
  }

  /** Whether running workers should {@link #release} their permits and acquire them again. */
  boolean isContended() {
    return contended;
  }

  /**
   * Waits for a permit, unless {@link #stopLimiting} was called for the query. An interrupt does
   * not end the wait, and the thread's interrupt flag stays set.
   */
  void acquire(QueryUsage usage) {
    Thread thread = Thread.currentThread();
    boolean interrupted = false;
    lock.lock();
    try {
      long now = System.nanoTime();
      contendedSince = waiters.isEmpty() ? now : contendedSince;
      long queueTime = now + Math.min(usage.usedNanos, MAX_QUEUE_PENALTY_NANOS);
      Waiter waiter = new Waiter(usage, queueTime, thread, lock.newCondition());
      waiters.add(waiter);
      grantPermits();
      while (!holders.containsKey(thread) && !withoutPermit.contains(thread)) {
        if (usage.unlimited) {
          waiters.remove(waiter);
          withoutPermit.add(thread);
        } else {
          timeoutChecker = timeoutChecker == null ? waiter : timeoutChecker;
          try {
            var _ =
                waiter.granted.awaitNanos(
                    waiter.equals(timeoutChecker) ? GRACE_NANOS / 2 : Long.MAX_VALUE);
          } catch (InterruptedException _) {
            interrupted = true;
          }
          revokeOverdue();
        }
        grantPermits();
      }
      if (waiter.equals(timeoutChecker)) {
        timeoutChecker = waiters.peek();
        if (timeoutChecker != null) {
          timeoutChecker.granted.signal();
        }
      }
    } finally {
      lock.unlock();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** Releases the caller's permit. It is also called by a worker whose permit was revoked. */
  void release() {
    change(
        () -> {
          revoke(Thread.currentThread());
          withoutPermit.remove(Thread.currentThread());
        });
  }

  /** Passes the caller's permit on, if it has one, and lets the caller keep running. */
  void continueWithoutPermit() {
    change(() -> revoke(Thread.currentThread()));
  }

  /** Lets the workers of a failed query run without permits, since they only have to clean up. */
  void stopLimiting(QueryUsage usage) {
    change(
        () -> {
          usage.unlimited = true;
          waiters.stream()
              .filter(each -> each.usage == usage)
              .forEach(each -> each.granted.signal());
        });
  }

  private void change(Runnable change) {
    lock.lock();
    try {
      change.run();
      grantPermits();
    } finally {
      lock.unlock();
    }
  }

  private void revokeOverdue() {
    long now = System.nanoTime();
    if (!waiters.isEmpty() && now - contendedSince >= GRACE_NANOS) {
      holders.entrySet().stream()
          .filter(held -> now - held.getValue().since >= GRACE_NANOS)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(this::revoke);
    }
  }

  private void revoke(Thread thread) {
    Permit permit = holders.remove(thread);
    if (permit != null) {
      permit.usage.usedNanos += System.nanoTime() - permit.since;
      withoutPermit.add(thread);
    }
  }

  private void grantPermits() {
    while (holders.size() < count && !waiters.isEmpty()) {
      Waiter next = waiters.remove();
      holders.put(next.thread, new Permit(next.usage, System.nanoTime()));
      next.granted.signal();
    }
    contended = !waiters.isEmpty() || !withoutPermit.isEmpty();
  }
}
