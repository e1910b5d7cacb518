package dev.tarn.api.memory;

import dev.tarn.api.TarnException;

/**
 * What one owner has on the Java heap, as a {@linkplain Allocator#chargeHeap charge} that follows
 * its size. The first few kilobytes are free, so usual values take no lock. For one thread.
 */
public final class HeapCharge {
  /** What an owner may have without being charged. */
  public static final long FREE_BYTES = 8 << 10;

  private static final long LARGEST_STEP = 1 << 20;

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

  /** A charge {@linkplain Allocator#chargePlan for a plan}, which only grows. */
  public static HeapCharge ofPlan(Allocator memory) {
    return new HeapCharge(memory, true);
  }

  /** Called before the owner grows to {@code bytes} in all. */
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

  /** Called before the owner makes {@code bytes} more, for an owner that does not know its size. */
  public void add(long bytes) {
    addBriefly(bytes);
    total += bytes;
  }

  /** Like {@link #add}, for objects that are garbage again before the next call. */
  public void addBriefly(long bytes) {
    long needed = total + bytes;
    if (needed > covered) {
      TarnException.throwIfInterrupted();
      cover(Math.max(needed, covered + Math.min(covered / 8, LARGEST_STEP)));
    }
  }

  /** What was added since the last {@link #restart}. */
  public long total() {
    return total;
  }

  /** Says that all that was added is garbage. The charge stays, for what is added next. */
  public void restart() {
    total = 0;
  }

  /** Says that all is garbage, and ends the charge. */
  public void release() {
    restart();
    shrinkTo(0);
  }

  /** Called when the owner has shrunk to {@code bytes} in all. */
  public void shrinkTo(long bytes) {
    long kept = Math.max(bytes, FREE_BYTES);
    if (kept < covered && !ofPlan) {
      memory.refundHeap(covered - kept);
      covered = kept;
    }
  }
}
