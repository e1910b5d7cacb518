package dev.tarn.planner.logical;

import dev.tarn.runtime.memory.HeapCharge;
import java.util.concurrent.Callable;

/** Charges for the heap that the statement takes which this thread parses, binds or optimizes. */
public final class PlanHeap {
  private static final ScopedValue<HeapCharge> CHARGE = ScopedValue.newInstance();

  private PlanHeap() {}

  public static <T> T charging(HeapCharge charge, Callable<T> work) throws Exception {
    return ScopedValue.where(CHARGE, charge).call(work::call);
  }

  /** Called before objects are made that last as long as the statement. */
  public static void add(long bytes) {
    if (CHARGE.isBound()) {
      CHARGE.get().add(bytes);
    }
  }

  /** Called for a tree, of which later passes keep only the latest copy. */
  static void addBriefly(long bytes) {
    if (bytes > HeapCharge.FREE_BYTES && CHARGE.isBound()) {
      CHARGE.get().addBriefly(bytes);
    }
  }
}
