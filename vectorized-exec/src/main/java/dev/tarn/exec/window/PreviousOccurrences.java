package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.sort.RowOrder;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/**
 * For each row, the previous row that has the same arguments. That is enough to compute DISTINCT
 * over any frame.
 */
final class PreviousOccurrences {
  private final AggregateArguments arguments;
  private final WindowRows rows;

  /** For each rank, one more than the last rank before it with the same values, or 0. */
  private final MemorySegment previous;

  PreviousOccurrences(AggregateArguments arguments, WindowRows rows) {
    this.arguments = arguments;
    this.rows = rows;
    RowOrder order = arguments.sort();
    Allocator memory = rows.memory();
    previous = memory.allocate((long) arguments.count() * Integer.BYTES);
    rows.workers().forBlocks(arguments.count(), (_, from, to) -> link(order, from, to));
    order.free(memory);
  }

  /** The rank after the last one that has the same values as this one, or 0. */
  int afterPrevious(int rank) {
    return Slots.getInt(previous, rank);
  }

  /**
   * The arguments in only the first row with each value in a partition. It is for frames that start
   * at the start of the partition.
   */
  AggregateArguments firstOfPartitions() {
    MarkedRows partitions = rows.partitions();
    return arguments.where(
        rank -> {
          int start = partitions.row(partitions.before(arguments.row(rank) + 1) - 1);
          return Slots.getInt(previous, rank) <= arguments.rank(start);
        });
  }

  /**
   * Computes COUNT(DISTINCT) over frames without an exclusion, by counting the rows whose previous
   * occurrence is before the frame.
   */
  Supplier<FrameAggregate.Method> counters() {
    WaveletMatrix index =
        new WaveletMatrix(previous, arguments.count(), rows.workers(), rows.memory());
    return () -> {
      ColumnBuffer results = new ColumnBuffer(rows.memory());
      return (pieces, count) -> {
        MemorySegment counts = results.values(Layout.LONG, count);
        for (int i = 0; i < count; i++) {
          int start = pieces[0].starts()[i];
          Slots.setLong(counts, i, index.countBelow(start, pieces[0].ends()[i], start + 1));
        }
        return Column.flat(ScalarType.BIGINT, Layout.LONG, count, counts, null);
      };
    };
  }

  private void link(RowOrder order, int from, int to) {
    for (int position = from; position < to; position++) {
      boolean repeated = order.boundary(position) == RowOrder.TIE;
      Slots.setInt(previous, order.row(position), repeated ? order.row(position - 1) + 1 : 0);
    }
  }
}
