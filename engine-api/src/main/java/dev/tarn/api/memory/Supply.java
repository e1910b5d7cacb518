package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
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
 * Gets memory from the system and gives it back. For a gigabyte that takes long and cannot be
 * interrupted, so it has threads of its own, and a query that is cancelled need not wait.
 */
final class Supply {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The system clears or frees this much in about ten milliseconds. */
  private static final long LEAST_BACKGROUND_BYTES = 16 << 20;

  private final OwnThreads threads = new OwnThreads("tarn-memory", 0);
  private final AtomicInteger abandoned = new AtomicInteger();

  /**
   * Makes a region, once those that made room for it are gone.
   *
   * @param otherwise if this throws, gets the region when it is ready, or null if none could be
   *     made
   */
  Region make(
      long bytes, List<Region> surplus, Allocator account, Consumer<@Nullable Region> otherwise) {
    CompletableFuture<Region> made =
        CompletableFuture.supplyAsync(
            () -> {
              surplus.forEach(Region::close);
              return new Region(bytes);
            },
            work -> start(bytes + Region.bytes(surplus), work));
    try {
      return await(made, account);
    } catch (TarnException stopped) {
      abandoned.incrementAndGet();
      var _ =
          made.whenComplete(
              (region, _) -> {
                otherwise.accept(region);
                abandoned.decrementAndGet();
              });
      throw stopped;
    }
  }

  private static Region await(Future<Region> made, Allocator account) {
    while (true) {
      try {
        return made.get(MemoryPool.POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        account.checkCancelled();
      } catch (InterruptedException e) {
        throw MemoryPool.interrupted(e);
      } catch (ExecutionException e) {
        throw new TarnException(
            SqlState.OUT_OF_MEMORY,
            account.owner() + " needs more memory than the system has. Lower memory_limit",
            e.getCause());
      }
    }
  }

  /** Whether a region is being made that will be free once it is. */
  boolean hasAbandoned() {
    return abandoned.get() > 0;
  }

  void discard(List<Region> surplus) {
    start(Region.bytes(surplus), () -> surplus.forEach(Region::close));
  }

  /** Does work on so many bytes: a little at once, and much in the background. */
  void start(long bytes, Runnable work) {
    if (bytes < LEAST_BACKGROUND_BYTES) {
      work.run();
      return;
    }
    try {
      threads.newThread(work).start();
    } catch (OutOfMemoryError noThread) {
      work.run();
    }
  }

  void finish() {
    threads.join(PATIENCE);
  }
}
