package dev.tarn.exec.write;

import dev.tarn.exec.runtime.OperatorContext;

/**
 * What a write may hold.
 *
 * @param laneBytes the memory of one worker's parts
 * @param partRows when a part ends at the latest
 * @param openOutputs how many partitions may be open at once
 */
record WriteBudget(long laneBytes, long partRows, int openOutputs) {
  private static final long MOST_LANE_BYTES = 256 << 20;

  /** An open file in an object store has buffers of 16 MB, which get a quarter of the limit. */
  private static final long LIMIT_PER_OUTPUT = 64 << 20;

  private static final int MOST_OUTPUTS = 32;

  static WriteBudget of(OperatorContext context, long partRows) {
    long limit = context.memory().limit();
    return new WriteBudget(
        Math.min(MOST_LANE_BYTES, limit / 8 / context.threads()),
        partRows,
        Math.clamp(limit / LIMIT_PER_OUTPUT, 1, MOST_OUTPUTS));
  }
}
