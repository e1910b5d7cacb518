package dev.tarn.exec.relational;

import dev.tarn.api.column.Batch;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.StoreSource;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.exec.spill.BlockList;
import dev.tarn.exec.spill.RowSpiller;
import dev.tarn.exec.spill.SpilledRows;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies of an input's rows, which are read again and again. What does not fit is spilled. */
final class KeptRows implements Sink<KeptRows.Keeper> {
  /** The rows stay while other operators run, so they take no more than half of a share. */
  private static final int MODESTY = 2;

  private final List<Type> types;
  private final OperatorContext context;
  private final MemoryAccount memory;
  private final List<BatchStore> stores = new ArrayList<>();
  private final List<BlockList> spilled = new ArrayList<>();

  private KeptRows(List<Type> types, OperatorContext context, MemoryAccount memory) {
    this.types = types;
    this.context = context;
    this.memory = memory;
  }

  /** Runs an input, and keeps its rows until {@code memory} is closed. */
  static KeptRows of(Operator input, OperatorContext context, MemoryAccount memory) {
    KeptRows rows = new KeptRows(input.types(), context, memory);
    context.drain(input, List.of(), rows);
    return rows;
  }

  void free() {
    memory.close();
  }

  boolean isEmpty() {
    return stores.isEmpty() && spilled.isEmpty();
  }

  /** Pushes all rows. Those of one worker keep their order. */
  void emit(OperatorContext reader, Pipeline output) {
    reader.emit(new StoreSource(stores), output);
    if (!spilled.isEmpty()) {
      new SpilledRows("", types, spilled, false).run(reader, output);
    }
  }

  @Override
  public Keeper newState(Worker worker) {
    return new Keeper();
  }

  @Override
  public void combine(List<Keeper> keepers) {
    for (Keeper keeper : keepers) {
      if (keeper.store.rowCount() > 0) {
        stores.add(keeper.store);
      }
      if (keeper.spiller != null) {
        keeper.spiller.finish();
        spilled.add(keeper.spiller.part(0));
      }
    }
    memory.settle();
  }

  /** One worker's rows. */
  final class Keeper implements BatchConsumer {
    private final BatchStore store = new BatchStore(types, context.batchSize(), memory);
    private @Nullable RowSpiller spiller;

    @Override
    public boolean push(Batch batch) {
      if (spiller == null && memory.claim(1 + (MODESTY * memory.used()))) {
        store.append(batch);
        return true;
      }
      if (spiller == null) {
        spiller = new RowSpiller(types, 1, context, memory);
      }
      spiller.add(batch, null);
      return true;
    }
  }
}
