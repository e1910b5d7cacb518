package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;

/**
 * Receives the new rows of one partition. Several threads each fill a {@link Part} in parallel, and
 * the engine then appends the parts in the order of their rows. For Parquet, a part is a row group.
 */
public interface RowOutput {
  /**
   * Starts a part. Any thread may call it.
   *
   * @param memory the memory for the part. The engine ends the part when this has grown large, and
   *     frees it after the append.
   */
  Part newPart(Allocator memory);

  /** Called once, after the last append. */
  default void finish() {}

  /** One or more consecutive rows of the output. Only one thread at a time calls it. */
  interface Part {
    /**
     * Adds rows. The batch is not empty, its columns may have any encoding, and it is valid only
     * during this call.
     */
    void write(Batch rows);

    /**
     * Called after the last batch. Work that does not depend on other parts belongs here, because
     * parts are sealed in parallel.
     */
    default void seal() {}

    /**
     * Adds the sealed part to its output. The engine never appends two parts of one output at the
     * same time.
     */
    default void append() {}
  }
}
