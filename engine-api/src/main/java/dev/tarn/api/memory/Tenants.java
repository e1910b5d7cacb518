package dev.tarn.api.memory;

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
 * Decides who waits when the pool is full. A request waits for as long as some other query is at
 * work. If all wait for each other, the youngest one that can start again does so later, and
 * failing that the largest fails. Its pool guards it.
 */
final class Tenants {
  /** How long a request waits while no query moves. */
  static final long PATIENCE = Duration.ofSeconds(2).toNanos();

  /** What a request does next. */
  enum Verdict {
    WAIT,
    RESTART,
    FAIL
  }

  private final Map<Allocator, Tenant> running = new HashMap<>();

  /** The root account of each request that waits. */
  private final List<Allocator> waiting = new ArrayList<>();

  /** The evicted queries that still hold their memory. */
  private final Set<Allocator> leaving = new HashSet<>();

  private long lastActivity;
  private int evicted;
  private int vacancies;

  void enter(Allocator root, Tenant tenant) {
    running.put(root, tenant);
  }

  void leave(Allocator root) {
    if (running.remove(root) != null && !leaving.remove(root)) {
      vacancies = Math.min(vacancies + 1, evicted);
    }
  }

  void evict(Allocator root) {
    if (Objects.requireNonNull(running.get(root)).evict()) {
      leaving.add(root);
    }
  }

  void startWaiting(Allocator root) {
    if (waiting.isEmpty()) {
      lastActivity = System.nanoTime();
    }
    waiting.add(root);
  }

  void stopWaiting(Allocator root) {
    waiting.remove(root);
    lastActivity = System.nanoTime();
  }

  Verdict judge(Allocator root, long bytes, long limit) {
    if (root.used() + bytes > limit - (limit / 8)) {
      return Verdict.FAIL;
    }
    if (isAnotherAtWork()) {
      lastActivity = System.nanoTime();
      return Verdict.WAIT;
    }
    boolean inCompany = waiting.stream().anyMatch(other -> other != root);
    if (inCompany) {
      Optional<Tenant> youngest =
          waiting.stream()
              .map(running::get)
              .filter(tenant -> tenant != null && tenant.canRestart())
              .max(Comparator.comparingLong(Tenant::startedAt));
      if (youngest.isPresent()) {
        return youngest.get().equals(running.get(root)) ? Verdict.RESTART : Verdict.WAIT;
      }
    }
    boolean hopeful =
        (inCompany || (others().findAny().isPresent() && root.used() < limit / 2))
            && System.nanoTime() - lastActivity < PATIENCE;
    return hopeful || waiting.stream().anyMatch(other -> other.used() > root.used())
        ? Verdict.WAIT
        : Verdict.FAIL;
  }

  /** Whether some query that does not wait is going to free memory. */
  boolean isAnotherAtWork() {
    return !leaving.isEmpty() || !others().allMatch(Tenant::isIdle);
  }

  private Stream<Tenant> others() {
    return running.entrySet().stream()
        .filter(entry -> !waiting.contains(entry.getKey()))
        .map(Map.Entry::getValue);
  }

  /** Counts the evicted queries that wait to start again. */
  void countEvicted(int change) {
    evicted += change;
    vacancies = Math.min(vacancies, evicted);
  }

  /** Whether an evicted query may start again: one does for each that ends, or if none works. */
  boolean takeVacancy() {
    if (vacancies > 0) {
      vacancies--;
      return true;
    }
    return running.values().stream().allMatch(Tenant::isIdle);
  }
}
