package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.runtime.memory.MemoryAccount;
import org.jspecify.annotations.Nullable;

/**
 * Holds a worker's consumer of a {@link StatelessTransform}, and makes it again after a release.
 */
final class ReleasableConsumer implements BatchConsumer {
  private final OperatorContext context;
  private final StatelessTransform transform;
  private final Worker worker;
  private final BatchConsumer output;
  private MemoryAccount memory;
  private @Nullable BatchConsumer consumer;

  ReleasableConsumer(
      OperatorContext context, StatelessTransform transform, Worker worker, BatchConsumer output) {
    this.context = context;
    this.transform = transform;
    this.worker = worker;
    this.output = output;
    memory = context.memory().child();
    consumer = transform.newConsumer(context.with(memory), worker, output);
  }

  @Override
  public boolean push(Batch batch) {
    if (consumer == null) {
      memory = context.memory().child();
      consumer = transform.newConsumer(context.with(memory), worker, output);
    }
    return consumer.push(batch);
  }

  @Override
  public void releaseMemory() {
    consumer = null;
    memory.close();
  }
}
