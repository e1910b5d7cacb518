package dev.tarn.api.memory;

import org.jspecify.annotations.Nullable;

/**
 * An engine's memory, for the work that a connector does outside a scan or a write, such as reading
 * a table's metadata. Any thread may call it.
 */
public interface EngineMemory {
  /** Opens an allocator, which the caller closes. An error for lack of memory names its owner. */
  Allocator newAllocator(String owner);

  /** The engine's {@code memory_limit}, in bytes. */
  long limit();

  /** The value that was last {@linkplain #cache cached} under a key, unless it was evicted. */
  <T> @Nullable T cached(Object key, Class<T> type);

  /** Keeps an object of about {@code bytes} on the heap for as long as there is room for it. */
  void cache(Object key, Object value, long bytes);

  /** Returns how many bytes the cache may hold now. This falls when queries need the memory. */
  long cacheCapacity();
}
