package dev.tarn.runtime.memory;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;

/**
 * Keeps a {@linkplain Allocator#chargeHeap heap charge} in step with the changing size of one
 * owner's objects. The first few kilobytes are not charged, so values of usual size take no lock.
 * Only one thread may use it.
 */
public final class HeapCharge {
  /** How many bytes an owner may have before it is charged. */
  public static final long FREE_BYTES = 8 << 10;

  private static final long MAX_STEP = 1 << 20;

  private final Allocator memory;
  private final boolean ofPlan;
  private long covered = FREE_BYTES;
  private long total;

  public HeapCharge(Allocator memory) {
    this(memory, false);
  }

  private HeapCharge(Allocator memory, boolean ofPlan) {
    this.memory = memory;
    this.ofPlan = ofPlan;
  }

  /**
   * A charge {@linkplain Allocator#chargePlan for a plan}. It is refunded only when the allocator
   * is closed.
   */
  public static HeapCharge ofPlan(Allocator memory) {
    return new HeapCharge(memory, true);
  }

  /** Call this before the owner's objects grow to a total of {@code bytes}. */
  public void cover(long bytes) {
    if (bytes > covered) {
      if (ofPlan) {
        memory.chargePlan(bytes - covered);
      } else {
        memory.chargeHeap(bytes - covered);
      }
      covered = bytes;
    }
  }

  /** Call this before creating {@code bytes} more, if the owner does not track its total size. */
  public void add(long bytes) {
    addBriefly(bytes);
    total += bytes;
  }

  /** Like {@link #add}, for temporary objects that are unreachable again before the next call. */
  public void addBriefly(long bytes) {
    long needed = total + bytes;
    if (needed > covered) {
      TarnException.throwIfInterrupted();
      cover(Math.max(needed, covered + Math.min(covered / 8, MAX_STEP)));
    }
  }

  /** The bytes that were added since the last {@link #restart}. */
  public long total() {
    return total;
  }

  /**
   * Declares all added objects unreachable, and keeps the charge for the objects that are added
   * next.
   */
  public void restart() {
    total = 0;
  }

  /** Declares all added objects unreachable, and refunds the charge. */
  public void release() {
    restart();
    shrinkTo(0);
  }

  /** Call this after the owner's objects have shrunk to a total of {@code bytes}. */
  public void shrinkTo(long bytes) {
    long kept = Math.max(bytes, FREE_BYTES);
    if (kept < covered && !ofPlan) {
      memory.refundHeap(covered - kept);
      covered = kept;
    }
  }
}
