package dev.tarn.api.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Memory that lives in a temporary file, for data that neither fits nor can be split. The system
 * brings its pages in as they are touched, and can always drop them. Since it would not do so
 * unasked while it has memory to spare, a thread sends them back all the time.
 */
final class Pager {
  /** Smaller blocks are an operator's buffers, which do not grow with the data. */
  static final long LEAST_BYTES = 128 << 10;

  private static final long LARGEST_SHARED_EXTENT = 32 << 20;
  private static final Duration RESIDENCE = Duration.ofMillis(100);

  private final MemoryPool pool;
  private final Allocator account;
  private final boolean always;
  private final List<MemorySegment> extents = new CopyOnWriteArrayList<>();
  private final TreeMap<Long, ArrayDeque<MemorySegment>> free = new TreeMap<>();
  private final OwnThreads sweepers = new OwnThreads("tarn-pager", 0);
  private MemorySegment rest = MemorySegment.NULL;
  private @Nullable Backing backing;

  private record Backing(SpillFile file, Arena arena, Thread sweeper) {}

  Pager(MemoryPool pool, Allocator account, boolean always) {
    this.always = always;
    this.pool = pool;
    this.account = account;
  }

  /** Whether a block belongs here, because its account has had its share of the pool. */
  boolean wants(long bytes) {
    return bytes >= LEAST_BYTES && (always || !account.claim(account.used() + bytes));
  }

  synchronized MemorySegment take(long bytes) {
    long size = Math.ceilDiv(bytes, LEAST_BYTES) * LEAST_BYTES;
    Map.Entry<Long, ArrayDeque<MemorySegment>> fitting = free.ceilingEntry(size);
    if (fitting != null && fitting.getKey() <= 2 * size) {
      MemorySegment reused = fitting.getValue().pop();
      if (fitting.getValue().isEmpty()) {
        free.remove(fitting.getKey());
      }
      return reused;
    }
    if (rest.byteSize() < size) {
      Backing opened = open();
      long extent = Math.max(size, Math.min(opened.file.size(), LARGEST_SHARED_EXTENT));
      extents.add(opened.file.appendMapped(extent, opened.arena));
      MemorySegment fresh = disguise(extents.getLast());
      if (extent == size) {
        return fresh;
      }
      rest = fresh;
    }
    MemorySegment block = rest.asSlice(0, size);
    rest = rest.asSlice(size);
    return block;
  }

  synchronized void give(MemorySegment block) {
    free.computeIfAbsent(block.byteSize(), _ -> new ArrayDeque<>()).push(block);
  }

  synchronized void close() {
    if (backing != null) {
      backing.sweeper.interrupt();
      sweepers.join(Supply.PATIENCE);
      backing.arena.close();
      backing.file.close();
      backing = null;
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // The pager owns the arena, and closes it.
  private Backing open() {
    if (backing == null) {
      backing =
          new Backing(
              new SpillFile(pool, account), Arena.ofShared(), sweepers.newThread(this::sweep));
      backing.sweeper.start();
    }
    return backing;
  }

  /**
   * The same memory as a segment of the class that the pool's have. Kernels that have met a second
   * class are compiled for both, which would slow down all later queries.
   */
  private static MemorySegment disguise(MemorySegment mapped) {
    return mapped.byteSize() < Integer.MAX_VALUE - Long.BYTES
        ? MemorySegment.ofBuffer(mapped.asByteBuffer().asLongBuffer())
        : mapped;
  }

  private void sweep() {
    try {
      while (true) {
        Thread.sleep(RESIDENCE);
        for (MemorySegment extent : extents) {
          if (!Thread.currentThread().isInterrupted()) {
            extent.unload();
          }
        }
      }
    } catch (InterruptedException closed) {
      // The pager is closing.
    }
  }
}
