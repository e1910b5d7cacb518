package dev.tarn.exec.relational;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A sink that keeps each worker's rows in a store of its own. */
final class StoreSink implements Sink<BatchConsumer> {
  private final List<BatchStore> stores = new ArrayList<>();
  private final Supplier<BatchStore> factory;

  private StoreSink(Supplier<BatchStore> factory) {
    this.factory = factory;
  }

  /** Runs an input, and returns copies of its rows in the given memory. */
  static List<BatchStore> drain(Operator input, OperatorContext context, Allocator memory) {
    StoreSink sink =
        new StoreSink(() -> new BatchStore(input.types(), context.batchSize(), memory));
    context.drain(input, List.of(), sink);
    return sink.stores;
  }

  @Override
  public synchronized BatchConsumer newState(Worker worker) {
    BatchStore store = factory.get();
    stores.add(store);
    return batch -> {
      store.append(batch);
      return true;
    };
  }
}
