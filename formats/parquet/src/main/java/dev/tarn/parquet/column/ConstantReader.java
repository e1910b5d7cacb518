package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.scan.Selection;

/** A column that the file does not hold, with the one value of {@code value} in every row. */
public record ConstantReader(Column value) implements ColumnReader {
  @Override
  public void open(RowGroup group) {}

  @Override
  public Column read(long firstRow, Selection rows, boolean encoded) {
    return value.repeat(rows.count());
  }
}
