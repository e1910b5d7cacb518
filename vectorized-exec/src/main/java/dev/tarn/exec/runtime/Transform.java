package dev.tarn.exec.runtime;

/**
 * A step in the middle of a pipeline. Its consumer pushes all output for a batch before it returns.
 */
public interface Transform {
  /** Called at most once for each worker. */
  BatchConsumer newConsumer(Worker worker, BatchConsumer output);
}
