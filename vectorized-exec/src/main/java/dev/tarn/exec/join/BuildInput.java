package dev.tarn.exec.join;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Collects a join's build side, and then lets the workers make passes over it. */
final class BuildInput {
  private static final int BATCHES_PER_TASK = 8;

  /** What one worker does with each batch of a pass. */
  interface Visitor {
    /** Takes a batch of the stored fields, flat and in their types' own layouts. */
    void visit(Batch batch, BatchLocation location);
  }

  /**
   * The location of a stored batch.
   *
   * @param firstRow the number of its first row, among all rows
   * @param firstBuffer what its views must add to their buffer indexes to refer to {@link #strings}
   */
  record BatchLocation(BatchStore store, int index, int firstRow, int firstBuffer) {}

  private final List<JoinShape.StoredField> fields;
  private final OperatorContext context;
  private final List<BatchStore> stores = new ArrayList<>();
  private final List<BatchLocation> locations = new ArrayList<>();
  private final List<MemorySegment> strings = new ArrayList<>();
  private final BitSet nullable = new BitSet();
  private int rowCount;

  BuildInput(List<JoinShape.StoredField> fields, OperatorContext context) {
    this.fields = fields;
    this.context = context;
  }

  /** A collector for one worker, which keeps its rows in {@code memory}. */
  Collector newCollector(Allocator memory) {
    return new Collector(memory);
  }

  /** Ends the input. */
  void combine(List<Collector> collectors) {
    if (collectors.stream().mapToLong(collector -> collector.store.rowCount()).sum()
        > Integer.MAX_VALUE - (1 << 20)) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED, "The stored side of a join has more than 2 billion rows");
    }
    for (Collector collector : collectors) {
      BatchStore store = collector.store;
      for (int index = 0; index < store.batchCount(); index++) {
        Batch batch = store.batch(index);
        locations.add(new BatchLocation(store, index, rowCount, strings.size()));
        rowCount += batch.size();
        for (int field = 0; field < fields.size(); field++) {
          if (batch.column(field).mayHaveNulls()) {
            nullable.set(field);
          }
        }
      }
      strings.addAll(List.of(store.strings()));
      stores.add(store);
    }
  }

  List<JoinShape.StoredField> fields() {
    return fields;
  }

  int rowCount() {
    return rowCount;
  }

  boolean mayHaveNulls(int field) {
    return nullable.get(field);
  }

  /** The buffers of all long strings. */
  MemorySegment[] strings() {
    return strings.toArray(MemorySegment[]::new);
  }

  /** Visits every batch, in parallel, with one visitor for each worker. */
  void visit(Supplier<Visitor> newVisitor) {
    try (Allocator scratch = context.memory().child()) {
      PerWorker<Visitor> visitors =
          new PerWorker<>(context.threads(), _ -> widening(newVisitor.get(), scratch));
      context.parallel(
          Math.ceilDiv(locations.size(), BATCHES_PER_TASK),
          (worker, task) -> {
            Visitor visitor = visitors.get(worker.index());
            int first = task * BATCHES_PER_TASK;
            for (BatchLocation location :
                locations.subList(first, Math.min(locations.size(), first + BATCHES_PER_TASK))) {
              visitor.visit(location.store.batch(location.index), location);
            }
          });
    }
  }

  /** Frees all but the strings. */
  void freeSlots() {
    stores.forEach(BatchStore::freeSlots);
  }

  private Visitor widening(Visitor visitor, Allocator scratch) {
    ColumnBuffer[] buffers = ColumnBuffer.array(scratch, fields.size());
    return (batch, location) -> {
      Column[] columns = new Column[buffers.length];
      Arrays.setAll(columns, i -> buffers[i].widen(batch.column(i)));
      visitor.visit(new Batch(batch.size(), columns), location);
    };
  }

  /** One worker's rows. */
  final class Collector {
    private final List<Type> types = fields.stream().map(JoinShape.StoredField::type).toList();
    private final SlotForm[] forms = SlotForm.array(types, context.memory());
    private final BatchStore store;

    private Collector(Allocator memory) {
      store =
          new BatchStore(
              types.stream().map(SlotForm::slotType).toList(), context.batchSize(), memory);
    }

    BatchStore store() {
      return store;
    }

    /** The stored fields of some rows of the build side. */
    Batch encode(Batch batch) {
      Column[] columns = new Column[forms.length];
      for (int i = 0; i < columns.length; i++) {
        JoinShape.StoredField field = fields.get(i);
        Column column = batch.column(field.column());
        columns[i] =
            field.canonical()
                ? forms[i].key(column)
                : field.type().isNested() ? forms[i].pack(column) : column;
      }
      return new Batch(batch.size(), columns);
    }
  }
}
