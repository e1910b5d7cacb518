package dev.tarn.lake;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.parquet.TableColumn;
import java.util.List;
import java.util.stream.IntStream;

/** A snapshot as one query uses it. */
record LakeTable(
    String description, TableSnapshot snapshot, List<Field> columns, List<TableColumn> stored)
    implements Table {
  LakeTable(String description, TableSnapshot snapshot) {
    this(description, snapshot, snapshot.fields(), snapshot.columns());
  }

  @Override
  public double rowCount() {
    return snapshot.rowCount();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return snapshot.statistics(column);
  }

  @Override
  public FilterSupport support(ScanFilter filter) {
    return FilterSupport.EXACT;
  }

  @Override
  public Table narrow(List<Field> narrowed) {
    List<TableColumn> needed =
        IntStream.range(0, stored.size())
            .mapToObj(i -> stored.get(i).narrow(narrowed.get(i).type()))
            .toList();
    return new LakeTable(description, snapshot, narrowed, needed);
  }

  @Override
  public Scan scan(ScanRequest request) {
    return snapshot.scan(stored, request);
  }
}
