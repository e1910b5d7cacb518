package dev.tarn.runtime.memory;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Knows which query the current thread works for. Memory that outlives a query, such as a table's,
 * belongs to another account. When a request for such memory blocks, the {@link AdmissionQueue}
 * must still count the query as blocked.
 */
final class CurrentQuery {
  /** The reference is weak, because a library's pooled thread may inherit it and never end. */
  private record Caller(WeakReference<MemoryAccount> query, long threadId) {}

  private static final InheritableThreadLocal<@Nullable Caller> CURRENT =
      new InheritableThreadLocal<>();

  private CurrentQuery() {}

  static void run(MemoryAccount query, Runnable work) {
    CURRENT.set(new Caller(new WeakReference<>(query), Thread.currentThread().threadId()));
    try {
      work.run();
    } finally {
      CURRENT.remove();
    }
  }

  /**
   * The root account of the query that the current thread works for, or null. A virtual thread
   * works for the query whose worker started it.
   */
  static @Nullable MemoryAccount account() {
    Caller caller = CURRENT.get();
    Thread thread = Thread.currentThread();
    return caller != null && (thread.isVirtual() || thread.threadId() == caller.threadId)
        ? caller.query.get()
        : null;
  }
}
