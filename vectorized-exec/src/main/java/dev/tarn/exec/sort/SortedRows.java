package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.OrderedSource;
import dev.tarn.exec.row.RangeSource;
import dev.tarn.exec.row.RowCollector;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.TableReader;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RuntimeFilter;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The payload of a {@link SortLayout}, in order.
 *
 * @param boundaries as {@link RowOrder} describes them
 */
public record SortedRows(RowTable table, MemorySegment boundaries) {
  /** Runs an input, and sorts its rows on all workers into the operator's memory. */
  public static SortedRows of(
      Operator input, List<RuntimeFilter> filters, SortLayout layout, OperatorContext context) {
    Allocator memory = context.memory();
    RowCollector collector =
        new RowCollector(layout.types(), () -> layout.newEncoder(memory), Batch.MAX_ROWS, memory);
    context.drain(input, filters, collector);
    return first(Long.MAX_VALUE, collector.runs(), layout, context);
  }

  /** Sorts stored rows, and keeps at most {@code limit}. */
  static SortedRows first(
      long limit, List<RowRun> runs, SortLayout layout, OperatorContext context) {
    Allocator memory = context.memory();
    Workers workers = Workers.all(context);
    RowTable table = RowTable.concatenate(layout.types(), runs, workers, memory);
    RowOrder order = RowOrder.of(table, layout.keys(), layout.groupKeys(), workers, memory);
    int count = (int) Math.min(limit, table.size());
    RowTable sorted = table.reorder(layout.payloadSize(), order.rows(), count, workers, memory);
    memory.free(order.rows());
    return new SortedRows(sorted, order.boundaries());
  }

  /** Pushes the rows from {@code offset} on, in order. */
  void emit(long offset, List<Type> types, OperatorContext context, Pipeline output) {
    if (offset < table.size()) {
      TableReader reader = new TableReader(table, types, context.memory());
      context.emit(
          new OrderedSource(
              rest -> RangeSource.push(reader, offset, table.size(), context.batchSize(), rest)),
          output);
    }
  }
}
