package dev.tarn.api.memory;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Knows which query a thread works for. Memory that outlives a query, such as a table's, is not in
 * its account, but it is still the query that waits for it.
 */
final class Callers {
  /** Weak, since a library's pooled thread inherits it and may live for ever. */
  private record Caller(WeakReference<Allocator> query, long threadId) {}

  private static final InheritableThreadLocal<@Nullable Caller> CURRENT =
      new InheritableThreadLocal<>();

  private Callers() {}

  static void run(Allocator query, Runnable work) {
    CURRENT.set(new Caller(new WeakReference<>(query), Thread.currentThread().threadId()));
    try {
      work.run();
    } finally {
      CURRENT.remove();
    }
  }

  /** The account of the query whose worker the caller is, or started it as a virtual thread. */
  static @Nullable Allocator query() {
    Caller caller = CURRENT.get();
    Thread thread = Thread.currentThread();
    return caller != null && (thread.isVirtual() || thread.threadId() == caller.threadId)
        ? caller.query.get()
        : null;
  }
}
