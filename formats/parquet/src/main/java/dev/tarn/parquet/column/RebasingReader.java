package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.scan.Selection;
import org.jspecify.annotations.Nullable;

/**
 * A column in the legacy calendar. A row group whose statistics rule out early values is read as
 * any other is.
 */
public final class RebasingReader implements ColumnReader {
  private final ColumnReader source;
  private final Node.Leaf leaf;
  private final Rebasing rebasing;
  private boolean mayBeEarly;

  public RebasingReader(ColumnReader source, Node.Leaf leaf, Rebasing rebasing) {
    this.source = source;
    this.leaf = leaf;
    this.rebasing = rebasing;
  }

  @Override
  public void open(RowGroup group) {
    source.open(group);
    // A chunk with early values is given no lower bound.
    mayBeEarly = group.chunk(leaf).bounds().min() == null;
  }

  @Override
  public Column read(long firstRow, Selection rows, boolean encoded) {
    return mayBeEarly
        ? rebasing.apply(source.read(firstRow, rows, false))
        : source.read(firstRow, rows, encoded);
  }

  @Override
  public @Nullable EncodedPage encodedPage(long row) {
    return mayBeEarly ? null : source.encodedPage(row);
  }
}
