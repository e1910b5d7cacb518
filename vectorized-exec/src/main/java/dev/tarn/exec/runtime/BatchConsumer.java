package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;

/** One worker's part of a transform or a sink. Only that worker calls it. */
public interface BatchConsumer {
  /**
   * Takes a batch that is not empty. The batch is valid only until this method returns.
   *
   * @return false if no more rows are wanted, which the caller passes on to its own caller
   */
  boolean push(Batch batch);

  /** Called on a sink's consumer when the worker has pushed the last batch of a morsel. */
  default void endMorsel() {}

  /** Called on a transform's consumer between morsels, to free buffers that can be made again. */
  default void releaseMemory() {}
}
