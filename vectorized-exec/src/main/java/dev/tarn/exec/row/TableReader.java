package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.util.Arrays;
import java.util.List;

/** Reads the first columns of a {@link RowTable} as batches of their own types, for one thread. */
public final class TableReader implements RangeSource.Reader {
  private final RowTable table;
  private final SlotForm[] forms;
  private final ColumnSlicer[] slicers;

  public TableReader(RowTable table, List<Type> types, Allocator memory) {
    this.table = table;
    forms = SlotForm.array(types, memory);
    slicers = new ColumnSlicer[forms.length];
    Arrays.setAll(slicers, _ -> new ColumnSlicer(memory));
  }

  @Override
  public Batch read(long from, int count) {
    Column[] columns = new Column[forms.length];
    Arrays.setAll(
        columns, i -> forms[i].unpack(slicers[i].slice(table.column(i), (int) from, count)));
    return new Batch(count, columns);
  }
}
