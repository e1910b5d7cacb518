package dev.tarn.planner.logical;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.expression.Expressions;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.runtime.memory.HeapCharge;

/** Evaluates constant expressions with the executor's kernels. */
public final class ConstantFolder {
  private static final long LARGEST_VALUE = 20 << 20;
  private static final long HEAP_SHARE = 32;

  private final ExecutionSettings settings;
  private final Allocator memory;

  private long bytesLeft = Runtime.getRuntime().maxMemory() / HEAP_SHARE;

  public ConstantFolder(ExecutionSettings settings, Allocator memory) {
    this.settings = settings;
    this.memory = memory;
  }

  /**
   * Evaluates an expression to a literal. The expression is returned unchanged if it reads a
   * column, is not deterministic, or fails. An error must be raised only when a row evaluates the
   * expression.
   */
  public Rex fold(Rex expression) {
    TarnException.throwIfInterrupted();
    if (!(expression instanceof Call)
        || expression.contains(part -> part instanceof Variable || part instanceof Subquery)) {
      return expression;
    }
    return Expressions.fold(Rexes.lower(expression, _ -> 0), settings, memory, this::admits)
        .<Rex>map(literal -> new Literal(expression.type(), literal.value()))
        .orElse(expression);
  }

  /**
   * Whether a folded value of this size may be kept on the heap. If not, it is computed for each
   * batch, off the heap.
   */
  private boolean admits(long bytes) {
    if (bytes <= HeapCharge.FREE_BYTES) {
      return true;
    }
    if (bytes > Math.min(bytesLeft, LARGEST_VALUE)) {
      return false;
    }
    PlanHeap.add(bytes);
    bytesLeft -= bytes;
    return true;
  }
}
