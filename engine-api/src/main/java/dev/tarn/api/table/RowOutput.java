package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;

/**
 * Takes the new rows of one partition. Threads fill parts side by side, and the engine appends the
 * parts in the order of their rows. For Parquet, a part is a row group.
 */
public interface RowOutput {
  /**
   * Starts a part. Any thread may call it.
   *
   * @param memory the engine ends the part when this holds much, and frees it after the append
   */
  Part newPart(Allocator memory);

  /** Called once, after the last append. */
  default void finish() {}

  /** Consecutive rows, at least one. One thread at a time calls it. */
  interface Part {
    /** Takes a batch that is not empty, has columns in any encoding, and is borrowed. */
    void write(Batch rows);

    /** Called after the last batch, for work that need not wait for other parts. */
    default void seal() {}

    /** Adds the sealed part to its output. No two parts of one output do so at once. */
    default void append() {}
  }
}
