package dev.tarn.exec.runtime;

/** A {@link Transform} whose consumers can be dropped between batches, and made again. */
public interface StatelessTransform {
  /** Makes a worker's consumer. The context's memory is freed when that consumer is dropped. */
  BatchConsumer newConsumer(OperatorContext context, Worker worker, BatchConsumer output);
}
