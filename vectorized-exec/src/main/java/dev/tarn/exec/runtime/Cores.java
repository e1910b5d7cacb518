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
 * The right to run, of which there is one for each processor.
 *
 * <p>Waiters are served in the order of their arrival, but a query that has run for long counts as
 * arriving somewhat later. A holder that does not hand its core on when asked, being in a slow
 * function or behind a lock, loses it: it runs on beside the others, and queues at its next chance.
 */
final class Cores {
  private static final long GRACE_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_SETBACK_NANOS = Duration.ofMillis(200).toNanos();

  /** The workers of one query. Guarded by the lock of the cores. */
  static final class Party {
    private long servedNanos;
    private boolean excused;
  }

  private record Hold(Party party, long since) {}

  private record Waiter(Party party, long place, Thread thread, Condition turn) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Thread, Hold> holders = new HashMap<>();
  private final Set<Thread> withoutCore = new HashSet<>();
  private final PriorityQueue<Waiter> waiters =
      new PriorityQueue<>((left, right) -> Long.signum(left.place - right.place));
  private final int count;
  private long waitedForSince;

  /** The one waiter that wakes now and then, to look for holders who are overdue. */
  private @Nullable Waiter watcher;

  private volatile boolean wanted;

  Cores(int count) {
    this.count = count;
  }

  /** Whether a worker should {@link #release} its core and ask again. */
  boolean isWanted() {
    return wanted;
  }

  /** Waits for a core, unless the party is excused. An interrupt stays set. */
  void acquire(Party party) {
    Thread thread = Thread.currentThread();
    boolean interrupted = false;
    lock.lock();
    try {
      long now = System.nanoTime();
      waitedForSince = waiters.isEmpty() ? now : waitedForSince;
      long place = now + Math.min(party.servedNanos, LONGEST_SETBACK_NANOS);
      Waiter waiter = new Waiter(party, place, thread, lock.newCondition());
      waiters.add(waiter);
      serve();
      while (!holders.containsKey(thread) && !withoutCore.contains(thread)) {
        if (party.excused) {
          waiters.remove(waiter);
          withoutCore.add(thread);
        } else {
          watcher = watcher == null ? waiter : watcher;
          try {
            var _ =
                waiter.turn.awaitNanos(waiter.equals(watcher) ? GRACE_NANOS / 2 : Long.MAX_VALUE);
          } catch (InterruptedException _) {
            interrupted = true;
          }
          takeBackOverdue();
        }
        serve();
      }
      if (waiter.equals(watcher)) {
        watcher = waiters.peek();
        if (watcher != null) {
          watcher.turn.signal();
        }
      }
    } finally {
      lock.unlock();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** Ends the caller's turn, whether or not it still has its core. */
  void release() {
    change(
        () -> {
          takeBack(Thread.currentThread());
          withoutCore.remove(Thread.currentThread());
        });
  }

  /** Hands on the caller's core, if it has one, and lets it run on without. */
  void forfeit() {
    change(() -> takeBack(Thread.currentThread()));
  }

  /** Lets a party that only has to clean up do so without waiting. */
  void excuse(Party party) {
    change(
        () -> {
          party.excused = true;
          waiters.stream().filter(each -> each.party == party).forEach(each -> each.turn.signal());
        });
  }

  private void change(Runnable change) {
    lock.lock();
    try {
      change.run();
      serve();
    } finally {
      lock.unlock();
    }
  }

  private void takeBackOverdue() {
    long now = System.nanoTime();
    if (!waiters.isEmpty() && now - waitedForSince >= GRACE_NANOS) {
      holders.entrySet().stream()
          .filter(held -> now - held.getValue().since >= GRACE_NANOS)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(this::takeBack);
    }
  }

  private void takeBack(Thread thread) {
    Hold hold = holders.remove(thread);
    if (hold != null) {
      hold.party.servedNanos += System.nanoTime() - hold.since;
      withoutCore.add(thread);
    }
  }

  private void serve() {
    while (holders.size() < count && !waiters.isEmpty()) {
      Waiter next = waiters.remove();
      holders.put(next.thread, new Hold(next.party, System.nanoTime()));
      next.turn.signal();
    }
    wanted = !waiters.isEmpty() || !withoutCore.isEmpty();
  }
}
