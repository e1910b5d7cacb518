package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.scan.Selection;
import java.lang.foreign.MemorySegment;

/** Each row's position in its file, from 0. */
public final class PositionReader implements ColumnReader {
  private final ColumnBuffer output;
  private long groupStart;

  public PositionReader(Allocator memory) {
    output = new ColumnBuffer(memory);
  }

  @Override
  public void open(RowGroup group) {
    groupStart = group.firstRow();
  }

  @Override
  public Column read(long firstRow, Selection rows, boolean encoded) {
    MemorySegment positions = output.values(Layout.LONG, rows.count());
    int[] selected = rows.rows();
    for (int i = 0; i < rows.count(); i++) {
      Slots.setLong(positions, i, groupStart + firstRow + selected[i]);
    }
    return Column.flat(ScalarType.BIGINT, Layout.LONG, rows.count(), positions, null);
  }
}
