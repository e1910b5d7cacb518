package dev.tarn.engine.catalog;

import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WritableTable;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot of a table in memory, as statements read and change it. */
public final class MemoryRows implements WritableTable {
  private final MemoryTable table;
  private final Snapshot snapshot;

  MemoryRows(MemoryTable table, Snapshot snapshot) {
    this.table = table;
    this.snapshot = snapshot;
  }

  @Override
  public String description() {
    return snapshot.description();
  }

  @Override
  public List<Field> columns() {
    return snapshot.columns();
  }

  @Override
  public double rowCount() {
    return snapshot.rowCount();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MemoryRows rows
        && table == rows.table
        && snapshot.equals(rows.snapshot);
  }

  @Override
  public int hashCode() {
    return table.hashCode();
  }

  @Override
  public Scan scan(ScanRequest request) {
    return snapshot.scan(request);
  }

  @Override
  public TableWrite write(WriteRequest request) {
    boolean readsTable =
        request.reads().stream()
            .anyMatch(read -> read instanceof MemoryRows rows && rows.table == table);
    return new MemoryWrite(table, snapshot.chunks(), request, readsTable);
  }

  @Override
  public Table withRowAddresses() {
    List<Field> addresses =
        List.of(new Field("file", ScalarType.VARCHAR), new Field("position", ScalarType.BIGINT));
    return new Snapshot(
        description(),
        Stream.concat(columns().stream(), addresses.stream()).toList(),
        snapshot.chunks());
  }
}
