package dev.tarn.runtime.memory;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Knows the queries of one {@link MemoryBudget}, and decides which of them wait, restart or fail
 * when the budget is used up.
 *
 * <p>A request waits as long as some other query is making progress, since that query will free its
 * memory in the end. If all queries wait for each other, the youngest one that can restart frees
 * its memory, and is admitted again later. If none can restart, the largest one fails.
 *
 * <p>A query is identified by its root account. The caller holds the {@link PoolLock}.
 */
final class AdmissionQueue {
  /** How long a request waits while no query makes progress. */
  static final long TIMEOUT_NANOS = Duration.ofSeconds(2).toNanos();

  /** What a blocked request does next. */
  enum Action {
    WAIT,
    RESTART,
    FAIL
  }

  private final Map<MemoryAccount, RunningQuery> running = new HashMap<>();

  /** The root account of each blocked request. A query appears once for each blocked worker. */
  private final List<MemoryAccount> blocked = new ArrayList<>();

  /** The queries that were told to restart, and have not freed their memory yet. */
  private final Set<MemoryAccount> stopping = new HashSet<>();

  /** The queries that were freeing the memory of their results when they were last asked. */
  private final Set<MemoryAccount> releasing = new HashSet<>();

  private long lastProgressAt;

  /** How many queries have freed their memory and wait to restart. */
  private int queuedRestarts;

  /** How many of those may restart now. Each query that ends gives one permit. */
  private int restartPermits;

  void add(MemoryAccount root, RunningQuery query) {
    running.put(root, query);
  }

  void remove(MemoryAccount root) {
    releasing.remove(root);
    if (running.remove(root) != null && !stopping.remove(root)) {
      restartPermits = Math.min(restartPermits + 1, queuedRestarts);
    }
  }

  int queryCount() {
    return running.size();
  }

  /** Hands the queries of a pool over to the queue of the pool's new budget. */
  void transfer(MemoryPool pool, AdmissionQueue target) {
    for (MemoryAccount root : List.copyOf(running.keySet())) {
      if (root.pool() == pool) {
        target.running.put(root, running.remove(root));
        releasing.remove(root);
        if (stopping.remove(root)) {
          target.stopping.add(root);
        }
      }
    }
    blocked.stream().filter(root -> root.pool() == pool).forEach(target::markBlocked);
    blocked.removeIf(root -> root.pool() == pool);
  }

  /**
   * Asks every query to free the memory that it holds for an unread result, and returns whether any
   * of them is doing so.
   */
  boolean requestRelease(boolean urgent) {
    releasing.clear();
    running.forEach(
        (root, query) -> {
          if (query.requestRelease(urgent)) {
            releasing.add(root);
          }
        });
    return !releasing.isEmpty();
  }

  /** Whether a request must leave some memory to other queries, which need it to free theirs. */
  boolean mustLeaveRoom(MemoryAccount account) {
    return !releasing.isEmpty() && !releasing.contains(account.requestingRoot());
  }

  void requestRestart(MemoryAccount root) {
    if (Objects.requireNonNull(running.get(root)).requestRestart()) {
      stopping.add(root);
    }
  }

  void markBlocked(MemoryAccount root) {
    if (blocked.isEmpty()) {
      lastProgressAt = System.nanoTime();
    }
    blocked.add(root);
  }

  void markUnblocked(MemoryAccount root) {
    blocked.remove(root);
    lastProgressAt = System.nanoTime();
  }

  /** Decides what a query does whose request for {@code bytes} does not fit in {@code limit}. */
  Action chooseAction(MemoryAccount root, long bytes, long limit) {
    if (requestRelease(true) && bytes <= limit) {
      lastProgressAt = System.nanoTime();
      return Action.WAIT;
    }
    if (root.used() + bytes > limit - (limit / 8)) {
      return Action.FAIL; // It would hardly fit even if it ran alone.
    }
    if (isAnotherQueryActive()) {
      lastProgressAt = System.nanoTime();
      return Action.WAIT;
    }
    boolean othersBlocked = blocked.stream().anyMatch(other -> other != root);
    if (othersBlocked) {
      Optional<RunningQuery> youngest =
          blocked.stream()
              .map(running::get)
              .filter(query -> query != null && query.canRestart())
              .max(Comparator.comparingLong(RunningQuery::startedAt));
      if (youngest.isPresent()) {
        return youngest.get().equals(running.get(root)) ? Action.RESTART : Action.WAIT;
      }
    }
    boolean othersMayFreeMemory =
        (othersBlocked || (unblocked().findAny().isPresent() && root.used() < limit / 2))
            && System.nanoTime() - lastProgressAt < TIMEOUT_NANOS;
    return othersMayFreeMemory || blocked.stream().anyMatch(other -> other.used() > root.used())
        ? Action.WAIT
        : Action.FAIL;
  }

  /** Whether some query that is not blocked is going to free memory. */
  boolean isAnotherQueryActive() {
    return !stopping.isEmpty() || !unblocked().allMatch(RunningQuery::isIdle);
  }

  private Stream<RunningQuery> unblocked() {
    return running.entrySet().stream()
        .filter(entry -> !blocked.contains(entry.getKey()))
        .map(Map.Entry::getValue);
  }

  void enqueueRestart() {
    queuedRestarts++;
  }

  void dequeueRestart() {
    queuedRestarts--;
    restartPermits = Math.min(restartPermits, queuedRestarts);
  }

  /** Whether a queued query may restart: another query has ended, or none is making progress. */
  boolean tryAdmitRestart() {
    if (restartPermits > 0) {
      restartPermits--;
      return true;
    }
    return running.values().stream().allMatch(RunningQuery::isIdle);
  }
}
