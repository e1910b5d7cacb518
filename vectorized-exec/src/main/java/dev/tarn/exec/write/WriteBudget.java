package dev.tarn.exec.write;

import dev.tarn.exec.runtime.OperatorContext;

/**
 * The limits on the memory that a write uses.
 *
 * @param bytesPerWorker the memory for one worker's parts
 * @param partRows the number of rows at which a part is ended
 * @param openOutputs how many partitions may be open at once
 */
record WriteBudget(long bytesPerWorker, long partRows, int openOutputs) {
  private static final long MAX_BYTES_PER_WORKER = 256 << 20;

  /**
   * An open file in an object store has 16 MB of buffers. All such buffers together may take a
   * quarter of the memory limit.
   */
  private static final long LIMIT_PER_OUTPUT = 64 << 20;

  private static final int MAX_OUTPUTS = 32;

  static WriteBudget of(OperatorContext context, long partRows) {
    long limit = context.memory().limit();
    return new WriteBudget(
        Math.min(MAX_BYTES_PER_WORKER, limit / 8 / context.threads()),
        partRows,
        Math.clamp(limit / LIMIT_PER_OUTPUT, 1, MAX_OUTPUTS));
  }
}
