package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.scan.Selection;
import java.util.List;

/** Reads a list, map, struct or VARIANT column from those of its leaves that the query uses. */
public final class NestedReader implements ColumnReader {
  private final List<LevelReader> leaves;
  private final Assembler root;
  private final int[] room;
  private final ColumnBuffer selected;

  public NestedReader(List<LevelReader> leaves, Assembler root, ReadContext context) {
    this.leaves = leaves;
    this.root = root;
    room = context.workspace().pageRows;
    selected = new ColumnBuffer(context.memory());
  }

  @Override
  public void open(RowGroup group) {
    leaves.forEach(leaf -> leaf.open(group));
  }

  @Override
  public Column read(long firstRow, Selection rows, boolean encoded) {
    Selection trimmed = rows.slice(0, rows.count(), room);
    for (LevelReader leaf : leaves) {
      leaf.read(firstRow + rows.rows()[0], trimmed.span());
    }
    Column all = root.assemble(trimmed.span());
    return trimmed.isDense() ? all : selected.gather(all, trimmed.rows(), trimmed.count());
  }
}
