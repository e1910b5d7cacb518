package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * Collects the rows to sort, and remembers the order of their morsels. If they do not fit in
 * memory, each worker writes its rows as a run of an {@link ExternalSort} whenever they exceed its
 * share of the memory.
 */
final class SortInput implements Sink<SortInput.State> {
  private final SortLayout layout;
  private final ExternalSort external;
  private final OperatorContext context;
  private final MemoryAccount memory;
  private final AtomicLong rows = new AtomicLong();
  private final TreeMap<Long, RowRun> morsels = new TreeMap<>();
  private volatile boolean overflowed;

  /** The rows are kept in {@code memory}. */
  SortInput(
      SortLayout layout, ExternalSort external, OperatorContext context, MemoryAccount memory) {
    this.layout = layout;
    this.external = external;
    this.context = context;
    this.memory = memory;
  }

  @Override
  public State newState(Worker worker) {
    return new State(worker);
  }

  @Override
  public void combine(List<State> states) {
    if (overflowed) {
      context.parallel(states.size(), (worker, index) -> states.get(index).spill(worker));
    } else {
      states.forEach(state -> morsels.putAll(state.ownMorsels));
    }
  }

  /** The rows if none were spilled, in the order in which one worker would have pushed them. */
  List<RowRun> rows() {
    return List.copyOf(morsels.values());
  }

  /** One worker's rows. */
  final class State implements BatchConsumer {
    private final Worker worker;
    private final UnaryOperator<Batch> encoder = layout.newEncoder(context.memory());
    private final SortedMap<Long, RowRun> ownMorsels = new TreeMap<>();
    private MemoryAccount storeMemory = memory.child();
    private BatchStore store = new BatchStore(layout.types(), Batch.MAX_ROWS, storeMemory);
    private long morselStart;

    private State(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean push(Batch batch) {
      store.append(encoder.apply(batch));
      if (!overflowed
          && !memory.claim(external.bytesToSort(memory.used(), rows.addAndGet(batch.size())))) {
        overflowed = true;
      }
      if (overflowed
          && external.bytesToSort(storeMemory.used(), store.rowCount())
              > memory.allowance() / context.threads()) {
        spill(worker);
      }
      return true;
    }

    @Override
    public void endMorsel() {
      if (store.rowCount() > morselStart) {
        ownMorsels.put(worker.position(), new RowRun(store, morselStart, store.rowCount()));
        morselStart = store.rowCount();
      }
    }

    private void spill(Worker sorter) {
      endMorsel();
      external.add(ownMorsels, storeMemory, sorter);
      ownMorsels.clear();
      morselStart = 0;
      storeMemory = memory.child();
      store = new BatchStore(layout.types(), Batch.MAX_ROWS, storeMemory);
    }
  }
}
