package dev.tarn.paimon;

import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.lake.RowScan;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** The rows of a split, from Paimon's own reader. */
final class SplitRows implements RowScan.Rows {
  private final StorageFileIo files;
  private final List<Appender> appenders;
  private final RecordReader<InternalRow> reader;
  private final Callable<Boolean> advance = this::advance;
  private RecordReader.@Nullable RecordIterator<InternalRow> batch;
  private ColumnBuilder[] builders = {};

  /** Takes the table's columns to read, and the types that the query has for all of them. */
  SplitRows(
      StorageFileIo files,
      ReadBuilder table,
      Split split,
      List<Integer> columns,
      List<Type> types) {
    this.files = files;
    RowType stored = table.readType();
    appenders =
        columns.stream()
            .map(column -> Appender.of(stored.getTypeAt(column), types.get(column)))
            .toList();
    int[] projection = columns.stream().mapToInt(Integer::intValue).toArray();
    reader = files.run(() -> table.withProjection(projection).newRead().createReader(split));
  }

  @Override
  public boolean appendTo(ColumnBuilder[] columns) {
    builders = columns;
    return files.run(advance);
  }

  private boolean advance() throws IOException {
    InternalRow row = batch == null ? null : batch.next();
    while (row == null) {
      if (batch != null) {
        batch.releaseBatch();
      }
      batch = reader.readBatch();
      if (batch == null) {
        return false;
      }
      row = batch.next();
    }
    for (int i = 0; i < builders.length; i++) {
      appenders.get(i).append(row, i, builders[i]);
    }
    return true;
  }

  @Override
  public void close() {
    files.run(
        () -> {
          reader.close();
          return true;
        });
  }
}
