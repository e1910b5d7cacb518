package dev.tarn.runtime.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.runtime.JoinableThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gets regions from the operating system and gives them back. For a gigabyte that takes long and
 * cannot be interrupted, so large regions are handled on background threads, and a cancelled query
 * does not have to wait.
 */
final class SystemAllocator {
  static final Duration JOIN_TIMEOUT = Duration.ofMinutes(1);

  /** The system clears or frees this much in about ten milliseconds. */
  private static final long MIN_BACKGROUND_BYTES = 16 << 20;

  private final JoinableThreadFactory threads = new JoinableThreadFactory("tarn-memory", 0);
  private final AtomicInteger abandoned = new AtomicInteger();

  /**
   * Closes the {@code dropped} regions, which make room for a new one, and then allocates it.
   *
   * @param onAbandoned is called only if this method throws. It receives the region once that is
   *     ready, or null if the system refused it.
   */
  Region allocate(
      long bytes,
      List<Region> dropped,
      MemoryAccount account,
      Consumer<@Nullable Region> onAbandoned) {
    CompletableFuture<Region> allocated =
        CompletableFuture.supplyAsync(
            () -> {
              dropped.forEach(Region::close);
              return new Region(bytes);
            },
            work -> run(bytes + Region.bytes(dropped), work));
    try {
      return await(allocated, account);
    } catch (TarnException stopped) {
      abandoned.incrementAndGet();
      var _ =
          allocated.whenComplete(
              (region, _) -> {
                onAbandoned.accept(region);
                abandoned.decrementAndGet();
              });
      throw stopped;
    }
  }

  private static Region await(Future<Region> allocated, MemoryAccount account) {
    while (true) {
      try {
        return allocated.get(PoolLock.POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        account.checkCancelled();
      } catch (InterruptedException e) {
        throw PoolLock.interruptedError(e);
      } catch (ExecutionException e) {
        throw new TarnException(
            SqlState.OUT_OF_MEMORY,
            account.owner() + " needs more memory than the system has. Lower memory_limit",
            e.getCause());
      }
    }
  }

  /** Whether a region is being allocated for a request that no longer waits for it. */
  boolean hasAbandonedRegion() {
    return abandoned.get() > 0;
  }

  void free(List<Region> dropped) {
    run(Region.bytes(dropped), () -> dropped.forEach(Region::close));
  }

  /**
   * Runs work whose duration depends on {@code bytes}: small work on this thread, and large work in
   * the background.
   */
  void run(long bytes, Runnable work) {
    if (bytes < MIN_BACKGROUND_BYTES) {
      work.run();
      return;
    }
    try {
      threads.newThread(work).start();
    } catch (OutOfMemoryError noThread) {
      work.run();
    }
  }

  void awaitBackgroundWork() {
    threads.join(JOIN_TIMEOUT);
  }
}
