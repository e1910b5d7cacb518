package dev.tarn.storage;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the requests that some work causes, and tells their waiters when it is cancelled. It goes
 * with the thread, and with the virtual threads that this starts, because requests are made deep
 * inside the table formats' libraries.
 */
public final class RequestTracker {
  private record Use(RequestTracker traffic, Thread thread) {}

  private static final ThreadLocal<@Nullable Use> CURRENT = new InheritableThreadLocal<>();

  private final Runnable cancellation;
  private final LongAdder requests = new LongAdder();
  private final LongAdder bytes = new LongAdder();

  /** Takes a check that throws once the work is cancelled. */
  public RequestTracker(Runnable cancellation) {
    this.cancellation = cancellation;
  }

  /** Does work on this account. */
  public <T extends @Nullable Object> T during(Supplier<T> work) {
    Use outer = CURRENT.get();
    CURRENT.set(new Use(this, Thread.currentThread()));
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** The requests sent, repeated ones too. */
  public long requests() {
    return requests.sum();
  }

  /** The bytes of objects that have arrived. */
  public long bytes() {
    return bytes.sum();
  }

  /** A platform thread that the work has started may be a library's, and serve other work later. */
  private static @Nullable RequestTracker current() {
    Use use = CURRENT.get();
    return use != null
            && (Thread.currentThread().isVirtual() || use.thread() == Thread.currentThread())
        ? use.traffic()
        : null;
  }

  public static void count(int requests, long bytes) {
    RequestTracker current = current();
    if (current != null) {
      current.requests.add(requests);
      current.bytes.add(bytes);
    }
  }

  static void checkCancelled() {
    RequestTracker current = current();
    if (current != null) {
      current.cancellation.run();
    }
  }
}
