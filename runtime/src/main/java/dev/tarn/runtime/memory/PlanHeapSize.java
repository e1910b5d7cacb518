package dev.tarn.runtime.memory;

/**
 * Estimates how many bytes a statement's plan and its operators take on the heap. These sizes grow
 * with the statement and with the number of workers, but not with the data.
 *
 * @see HeapSize
 */
public final class PlanHeapSize {
  /** A token, with its node in the syntax tree. */
  public static final long TOKEN = 160;

  /** An expression that the binder has resolved. */
  public static final long BOUND_EXPRESSION = 300;

  /** A node of an expression that is compiled for one worker. */
  public static final long COMPILED_EXPRESSION = 100;

  /** The context in which one worker evaluates one function call. */
  public static final long KERNEL_CONTEXT = 1000;

  /** One worker's partial aggregation. */
  public static final long PARTIAL_AGGREGATION = 24 << 10;

  private PlanHeapSize() {}

  /**
   * SQL text while it is parsed. The parser keeps a line and a column for each character, and
   * tokens copy their text.
   */
  public static long sqlText(long length) {
    return 16 * length;
  }

  /** A node of a logical plan, together with the operator that is made from it. */
  public static long planNode(long outputColumns) {
    return 1000 + (150 * outputColumns);
  }

  /** What one worker keeps for a simple operator. Other operators charge for more themselves. */
  public static long operator(long outputColumns) {
    return (16 << 10) + (200 * outputColumns);
  }

  /** The arrays with which one worker probes a join's hash table. */
  public static long joinProbe(long batchSize) {
    return 8 * HeapSize.intArray(batchSize);
  }

  /** The arrays with which one worker evaluates window functions. */
  public static long windowCalls(long count) {
    return (64 << 10) * count;
  }
}
