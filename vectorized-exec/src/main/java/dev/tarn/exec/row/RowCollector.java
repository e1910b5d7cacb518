package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A sink that keeps all rows, and remembers the order of their morsels. */
public final class RowCollector implements Sink<RowCollector.State> {
  private final List<Type> types;
  private final Supplier<UnaryOperator<Batch>> encoders;
  private final int batchSize;
  private final Allocator memory;
  private final TreeMap<Long, RowRun> runs = new TreeMap<>();

  /**
   * Makes a collector with no rows.
   *
   * @param types the types to store
   * @param encoders gives each worker what turns its batches into those types
   */
  public RowCollector(
      List<Type> types, Supplier<UnaryOperator<Batch>> encoders, int batchSize, Allocator memory) {
    this.types = types;
    this.encoders = encoders;
    this.batchSize = batchSize;
    this.memory = memory;
  }

  @Override
  public State newState(Worker worker) {
    return new State(worker);
  }

  @Override
  public void combine(List<State> states) {
    states.forEach(state -> runs.putAll(state.ownRuns));
  }

  /** The rows, in the order in which one worker would have pushed them. */
  public List<RowRun> runs() {
    return List.copyOf(runs.values());
  }

  /** One worker's rows. */
  public final class State implements BatchConsumer {
    private final Worker worker;
    private final UnaryOperator<Batch> encoder = encoders.get();
    private final BatchStore store = new BatchStore(types, batchSize, memory);
    private final Map<Long, RowRun> ownRuns = new HashMap<>();
    private long morselStart;

    private State(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean push(Batch batch) {
      store.append(encoder.apply(batch));
      return true;
    }

    @Override
    public void endMorsel() {
      if (store.rowCount() > morselStart) {
        ownRuns.put(worker.position(), new RowRun(store, morselStart, store.rowCount()));
        morselStart = store.rowCount();
      }
    }
  }
}
