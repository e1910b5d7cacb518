package dev.tarn.api.memory;

/**
 * What one owner has on the Java heap, as a {@linkplain Allocator#chargeHeap charge} that follows
 * its size. The first few kilobytes are free, so usual values take no lock. For one thread.
 */
public final class HeapCharge {
  /** What an owner may have without being charged. */
  public static final long FREE_BYTES = 8 << 10;

  private final Allocator memory;
  private long covered = FREE_BYTES;

  public HeapCharge(Allocator memory) {
    this.memory = memory;
  }

  /** Called before the owner grows to {@code bytes} in all. */
  public void cover(long bytes) {
    if (bytes > covered) {
      memory.chargeHeap(bytes - covered);
      covered = bytes;
    }
  }

  /** Called when the owner has shrunk to {@code bytes} in all. */
  public void shrinkTo(long bytes) {
    long kept = Math.max(bytes, FREE_BYTES);
    if (kept < covered) {
      memory.refundHeap(covered - kept);
      covered = kept;
    }
  }
}
