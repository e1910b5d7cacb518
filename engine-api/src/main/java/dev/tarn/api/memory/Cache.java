package dev.tarn.api.memory;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a pool keeps on the heap to save reading them again, in the order of their last
 * use. The garbage collector takes them when the heap is short. Its pool guards it.
 */
final class Cache {
  private record Entry(SoftReference<Object> value, long bytes, long usedAt) {}

  private final LinkedHashMap<Object, Entry> entries = new LinkedHashMap<>();
  private final HeapShare heap;
  private long bytes;

  Cache(HeapShare heap) {
    this.heap = heap;
  }

  /** Its part of the heap now. */
  long mostBytes() {
    return heap.cacheBytes(entries.isEmpty());
  }

  long bytes() {
    return bytes;
  }

  @Nullable Object get(Object key) {
    Entry entry = entries.get(key);
    Object value = entry == null ? null : entry.value.get();
    if (entry != null && value != null) {
      entries.putLast(key, new Entry(entry.value, entry.bytes, System.nanoTime()));
    } else {
      remove(key);
    }
    return value;
  }

  /** Adds a value under a key that has none. */
  void add(Object key, Object value, long valueBytes) {
    if (entries.isEmpty()) {
      heap.countCaches(1);
    }
    entries.put(key, new Entry(new SoftReference<>(value), valueBytes, System.nanoTime()));
    bytes += valueBytes;
  }

  void remove(Object key) {
    Entry entry = entries.remove(key);
    if (entry != null) {
      bytes -= entry.bytes;
      if (entries.isEmpty()) {
        heap.countCaches(-1);
      }
    }
  }

  void shrinkTo(long mostBytes) {
    while (bytes > mostBytes && !entries.isEmpty()) {
      remove(entries.firstEntry().getKey());
    }
  }

  void dropUnusedFor(Duration time) {
    long now = System.nanoTime();
    while (!entries.isEmpty() && now - entries.firstEntry().getValue().usedAt >= time.toNanos()) {
      remove(entries.firstEntry().getKey());
    }
  }
}
