package dev.tarn.api.memory;

import java.lang.foreign.MemorySegment;

/**
 * The source of all memory that grows with the data. What it hands out counts against {@code
 * memory_limit}. The engine passes one to every scan and every write, and any thread may call it.
 *
 * <p>Closing an allocator frees everything that it and its children hold. So freeing a single
 * segment is only needed to lower the peak.
 *
 * <p>A request that does not fit waits while other queries may still free memory. Otherwise it
 * throws a {@link dev.tarn.api.TarnException} with SQLSTATE 53200, which names the allocator's
 * owner.
 *
 * <p>Applications and connectors use this interface, and do not implement it.
 */
public interface Allocator extends AutoCloseable {
  /** Simple work on this many rows takes a few milliseconds. */
  int ROWS_PER_CHECK = 1 << 16;

  /** Returns an allocator that can be closed before this one. Its memory counts as this one's. */
  Allocator child();

  /** Like {@link #child()}, with another name for the owner in error messages. */
  Allocator child(String owner);

  /**
   * Returns a child for data that may be too large for memory, and cannot be spilled in pieces.
   * When memory is short, its large segments are mapped from a temporary file.
   */
  Allocator pageable();

  /** Returns at least {@code bytes} of native memory, aligned to 64 bytes and not cleared. */
  MemorySegment allocate(long bytes);

  /** Like {@link #allocate}, with the first {@code bytes} set to zero. */
  MemorySegment allocateZeroed(long bytes);

  /**
   * Returns {@code memory} if it has at least {@code bytes}. Otherwise it copies the first {@code
   * keep} bytes to a larger segment, frees the old one, and returns the new one. Pass {@link
   * MemorySegment#NULL} if nothing has been allocated yet.
   */
  MemorySegment ensure(MemorySegment memory, long bytes, long keep);

  /** Frees a segment that this allocator returned. {@link MemorySegment#NULL} is ignored. */
  void free(MemorySegment memory);

  /**
   * Accounts for objects that the caller is about to create on the Java heap. They count against
   * the limit and against the engines' share of the heap, until {@link #refundHeap} or {@link
   * #close}.
   */
  void chargeHeap(long bytes);

  /** Declares that objects which were charged for are no longer reachable. */
  void refundHeap(long bytes);

  /**
   * Like {@link #chargeHeap}, for objects that do not grow with the data, such as a plan or a
   * worker's scratch arrays. They count only against the share of the heap, until {@link #close}.
   */
  void chargePlan(long bytes);

  /** The bytes that this allocator and its children hold now. */
  long used();

  /** The engine's {@code memory_limit}, from which a caller can derive the size of its buffers. */
  long limit();

  /** Throws if the query that needs this memory was cancelled or has failed. */
  void checkCancelled();

  /** For loops over many rows: calls {@link #checkCancelled} every {@link #ROWS_PER_CHECK} rows. */
  default void checkCancelledAt(long row) {
    if ((row & (ROWS_PER_CHECK - 1)) == ROWS_PER_CHECK - 1) {
      checkCancelled();
    }
  }

  /** Frees everything. No thread may use the memory afterwards. */
  @Override
  void close();
}
