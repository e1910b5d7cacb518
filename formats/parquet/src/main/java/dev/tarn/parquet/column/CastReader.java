package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.scan.Selection;
import java.util.function.UnaryOperator;

/** A column whose type in the file is not the table's. */
public record CastReader(ColumnReader source, UnaryOperator<Column> cast) implements ColumnReader {
  @Override
  public void open(RowGroup group) {
    source.open(group);
  }

  @Override
  public Column read(long firstRow, Selection rows, boolean encoded) {
    return cast.apply(source.read(firstRow, rows, false));
  }
}
