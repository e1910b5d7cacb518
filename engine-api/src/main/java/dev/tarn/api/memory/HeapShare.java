package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;

/** The part of the Java heap that queries may fill. The rest is the application's. */
public final class HeapShare {
  /** A third of the heap, for all engines together. */
  static final HeapShare OF_JVM = new HeapShare(Runtime.getRuntime().maxMemory() / 3);

  /** Enough for the plans of usual queries, and for decompressing and compressing. */
  private static final long BYTES_PER_WORKER = 4 << 20;

  private final long bytes;
  private long used;
  private int caches;

  /** For tests: a share apart from that of the JVM's other engines. */
  public HeapShare(long bytes) {
    this.bytes = bytes;
  }

  synchronized long used() {
    return used;
  }

  /** Whether there would be room, if only the query of this account used the heap. */
  boolean couldGive(long more, Allocator account) {
    return more <= bytes - account.heapInAll.get();
  }

  synchronized TarnException refusal(long more, Allocator account) {
    return new TarnException(
        SqlState.OUT_OF_MEMORY,
        "%s needs %d more bytes of the Java heap, and queries use %d of the %d that they may, a third of -Xmx"
            .formatted(account.owner(), more, used, bytes));
  }

  /** What a cache may keep: those that are not empty share half of what queries leave equally. */
  synchronized long cacheBytes(boolean isEmpty) {
    return (bytes - used) / 2 / (isEmpty ? caches + 1 : caches);
  }

  /** Counts the caches that are not empty. */
  synchronized void countCaches(int change) {
    caches += change;
  }

  synchronized boolean admitsWorker(int index) {
    return index < bytes / BYTES_PER_WORKER && used <= bytes / 3 * 2;
  }

  synchronized boolean hasRoom(long more) {
    return more <= bytes - used;
  }

  synchronized boolean tryTake(long more) {
    boolean fits = hasRoom(more);
    used += fits ? more : 0;
    return fits;
  }

  synchronized void give(long less) {
    used -= less;
  }
}
