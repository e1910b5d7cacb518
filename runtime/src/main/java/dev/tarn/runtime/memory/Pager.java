package dev.tarn.runtime.memory;

import dev.tarn.runtime.JoinableThreadFactory;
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
 * Allocates blocks in a memory-mapped temporary file, for data that does not fit in memory and
 * cannot be split. The system loads pages when they are touched, and can always drop them again. It
 * does not do that by itself while it has memory to spare, so a background thread unloads the pages
 * ten times a second.
 */
final class Pager {
  /**
   * Smaller blocks are never paged. They are an operator's buffers, and do not grow with the data.
   */
  static final long MIN_BYTES = 128 << 10;

  private static final long MAX_SHARED_EXTENT = 32 << 20;
  private static final Duration UNLOAD_PERIOD = Duration.ofMillis(100);

  private final MemoryPool pool;
  private final MemoryAccount account;
  private final boolean always;
  private final List<MemorySegment> extents = new CopyOnWriteArrayList<>();
  private final TreeMap<Long, ArrayDeque<MemorySegment>> free = new TreeMap<>();
  private final JoinableThreadFactory threads = new JoinableThreadFactory("tarn-pager", 0);
  private MemorySegment rest = MemorySegment.NULL;
  private @Nullable Backing backing;

  private record Backing(SpillFile file, Arena arena, Thread unloader) {}

  Pager(MemoryPool pool, MemoryAccount account, boolean always) {
    this.always = always;
    this.pool = pool;
    this.account = account;
  }

  /** Whether a block should go to the file, because its account cannot reserve more memory. */
  boolean shouldPage(long bytes) {
    return bytes >= MIN_BYTES && (always || !account.claim(account.used() + bytes));
  }

  synchronized MemorySegment allocate(long bytes) {
    long size = Math.ceilDiv(bytes, MIN_BYTES) * MIN_BYTES;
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
      long extent = Math.max(size, Math.min(opened.file.size(), MAX_SHARED_EXTENT));
      extents.add(opened.file.appendMapped(extent, opened.arena));
      MemorySegment fresh = asNativeSegment(extents.getLast());
      if (extent == size) {
        return fresh;
      }
      rest = fresh;
    }
    MemorySegment block = rest.asSlice(0, size);
    rest = rest.asSlice(size);
    return block;
  }

  synchronized void free(MemorySegment block) {
    free.computeIfAbsent(block.byteSize(), _ -> new ArrayDeque<>()).push(block);
  }

  synchronized void close() {
    if (backing != null) {
      backing.unloader.interrupt();
      threads.join(SystemAllocator.JOIN_TIMEOUT);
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
              new SpillFile(pool, account),
              Arena.ofShared(),
              threads.newThread(this::unloadPeriodically));
      backing.unloader.start();
    }
    return backing;
  }

  /**
   * Returns the same memory as a segment of the same Java class as the pool's blocks. If kernels
   * saw a second class, the JIT would compile them for both, and all later queries would be slower.
   */
  private static MemorySegment asNativeSegment(MemorySegment mapped) {
    return mapped.byteSize() < Integer.MAX_VALUE - Long.BYTES
        ? MemorySegment.ofBuffer(mapped.asByteBuffer().asLongBuffer())
        : mapped;
  }

  private void unloadPeriodically() {
    try {
      while (true) {
        Thread.sleep(UNLOAD_PERIOD);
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
