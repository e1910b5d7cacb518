package dev.tarn.exec.sort;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.spill.BlockList;
import dev.tarn.exec.spill.BlockWriter;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Sorted rows in a temporary file.
 *
 * @param fences for each key, its value in the last row of each block
 * @param bytes what the rows take in memory
 */
record SortedRun(BlockList blocks, List<Column> fences, long bytes) {
  /** Writes one run, for one thread. */
  static final class Writer {
    private final SortLayout layout;
    private final BlockWriter file;
    private final BlockList blocks;
    private final List<ColumnBuilder> fences;
    private final int[] rows;

    Writer(SortLayout layout, BlockWriter file, int blockRows, Allocator memory) {
      this.layout = layout;
      this.file = file;
      blocks = file.newList();
      List<Type> types = layout.types();
      fences =
          layout.keys().stream()
              .map(key -> new ColumnBuilder(types.get(key.column()), memory))
              .toList();
      rows = new int[blockRows];
    }

    /** Adds rows that follow all earlier ones. */
    void add(RowTable table, RowOrder order, Workers workers) {
      for (int from = 0; from < table.size(); from += rows.length) {
        workers.checkCancelled();
        int count = Math.min(rows.length, table.size() - from);
        MemorySegment.copy(order.rows(), Slots.INT, (long) from * Integer.BYTES, rows, 0, count);
        file.write(table.columns(), rows, count, blocks);
        for (int key = 0; key < fences.size(); key++) {
          fences.get(key).append(table.column(layout.keys().get(key).column()), rows[count - 1]);
        }
      }
    }

    SortedRun finish(long bytes) {
      file.flush();
      return new SortedRun(blocks, fences.stream().map(ColumnBuilder::build).toList(), bytes);
    }
  }
}
