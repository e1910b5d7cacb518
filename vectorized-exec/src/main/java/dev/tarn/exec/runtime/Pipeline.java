package dev.tarn.exec.runtime;

import dev.tarn.runtime.Inlining;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The transforms and the sink that an operator's rows flow through, with each worker's part of
 * them.
 */
public final class Pipeline {
  private final Function<Worker, BatchConsumer> factory;
  private final @Nullable Pipeline rest;
  private final @Nullable BatchConsumer[] consumers;
  private volatile boolean satisfied;

  /** A pipeline that is only a sink. */
  Pipeline(int threads, Function<Worker, BatchConsumer> sink) {
    this(threads, sink, null);
  }

  private Pipeline(int threads, Function<Worker, BatchConsumer> factory, @Nullable Pipeline rest) {
    this.factory = factory;
    this.rest = rest;
    consumers = new BatchConsumer[threads];
  }

  /** A pipeline that passes rows through {@code transform} and then into this one. */
  public Pipeline prepend(Transform transform) {
    return new Pipeline(
        consumers.length,
        worker -> transform.newConsumer(worker, withoutInlining(consumer(worker))),
        this);
  }

  /**
   * Like {@link #prepend}, for a transform whose consumers keep only buffers from one batch to the
   * next. Each consumer gets its own memory, which can be freed while the query waits for its
   * reader.
   */
  public Pipeline prependStateless(OperatorContext context, StatelessTransform transform) {
    return prepend((worker, next) -> new ReleasableConsumer(context, transform, worker, next));
  }

  /** The same pipeline, but it runs an action when a worker first uses it. */
  Pipeline onFirstUse(Runnable action) {
    return new Pipeline(
        consumers.length,
        worker -> {
          action.run();
          return consumer(worker);
        },
        this);
  }

  /** Whether a limit in this pipeline has all its rows, so that work for more would be wasted. */
  public boolean isSatisfied() {
    return satisfied || (rest != null && rest.isSatisfied());
  }

  /**
   * Declares that this pipeline needs no more rows. A LIMIT calls it on the pipeline that feeds it.
   */
  public void satisfy() {
    satisfied = true;
  }

  static BatchConsumer withoutInlining(BatchConsumer next) {
    return batch -> Inlining.apart(() -> next.push(batch));
  }

  BatchConsumer consumer(Worker worker) {
    BatchConsumer consumer = consumers[worker.index()];
    if (consumer == null) {
      consumer = factory.apply(worker);
      consumers[worker.index()] = consumer;
    }
    return consumer;
  }

  /** Frees the buffers that a worker has in this pipeline's transforms. */
  void releaseMemory(Worker worker) {
    consumer(worker).releaseMemory();
    if (rest != null) {
      rest.releaseMemory(worker);
    }
  }

  BatchConsumer sink(Worker worker) {
    return rest == null ? consumer(worker) : rest.sink(worker);
  }
}
