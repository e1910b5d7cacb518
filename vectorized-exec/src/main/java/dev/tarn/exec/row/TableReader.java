package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.BatchConsumer;
import java.util.Arrays;
import java.util.List;

/** Reads the first columns of a {@link RowTable} as batches of their own types, for one thread. */
public final class TableReader {
  private final RowTable table;
  private final SlotForm[] forms;
  private final ColumnSlicer[] slicers;

  public TableReader(RowTable table, List<Type> types, Allocator memory) {
    this.table = table;
    forms = SlotForm.array(types, memory);
    slicers = new ColumnSlicer[forms.length];
    Arrays.setAll(slicers, _ -> new ColumnSlicer(memory));
  }

  /** A batch that is valid until the next call. */
  public Batch read(int from, int count) {
    Column[] columns = new Column[forms.length];
    Arrays.setAll(columns, i -> forms[i].unpack(slicers[i].slice(table.column(i), from, count)));
    return new Batch(count, columns);
  }

  /** Pushes a range of rows, and returns false as soon as a push does. */
  public boolean push(int from, int to, int batchSize, BatchConsumer output) {
    for (int row = from; row < to; row += batchSize) {
      if (!output.push(read(row, Math.min(batchSize, to - row)))) {
        return false;
      }
    }
    return true;
  }
}
