package dev.tarn.exec.runtime;

/**
 * A step in the middle of a pipeline, which pushes on all that a batch yields before it returns.
 */
public interface Transform {
  /** Called at most once for each worker. */
  BatchConsumer newConsumer(Worker worker, BatchConsumer output);
}
