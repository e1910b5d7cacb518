package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.Catalog;
import dev.tarn.api.catalog.CatalogTransaction;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.runtime.store.Chunk;
import dev.tarn.runtime.store.ChunkWriter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * The read-only catalog of the standard tables that describe all others, for one statement. It has
 * nothing to commit, so it is its own transaction.
 */
final class InformationSchema implements Catalog, CatalogTransaction {
  private final StatementCatalog catalogs;
  private final MemoryPool pool;
  private final boolean listsNothing;
  private final List<Snapshot> snapshots = new ArrayList<>();
  private boolean closed;

  /**
   * Describes the catalogs of a statement.
   *
   * @param listsNothing true while a view is bound only to learn its columns. A view over these
   *     tables would otherwise need its own columns.
   */
  InformationSchema(StatementCatalog catalogs, MemoryPool pool, boolean listsNothing) {
    this.catalogs = catalogs;
    this.pool = pool;
    this.listsNothing = listsNothing;
  }

  @Override
  public String defaultSchema() {
    return SchemaName.INFORMATION_SCHEMA.schema();
  }

  @Override
  public CatalogTransaction begin(ZoneId zone) {
    return this;
  }

  @Override
  public List<String> schemas() {
    return List.of(defaultSchema());
  }

  @Override
  public List<String> tables(String schema) {
    return Arrays.stream(InformationRows.values()).map(InformationRows::tableName).toList();
  }

  @Override
  public boolean exists(String schema, String table) {
    return tables(schema).contains(SchemaName.fold(table));
  }

  /**
   * Opens one of the tables. The rows about the built-in catalog are gathered now, because
   * describing a view needs the binder, which runs on this thread. The rows about attached catalogs
   * are gathered by the scan, whose filters can avoid requests.
   */
  @Override
  public Table open(String schema, String table, Map<String, Object> travel) {
    if (!travel.isEmpty()) {
      throw MemoryTransaction.noHistory(table);
    }
    InformationRows kind = InformationRows.valueOf(table.toUpperCase(Locale.ROOT));
    List<@Nullable Object[]> builtIn =
        listsNothing ? List.of() : kind.rows(catalogs, SchemaName.BUILT_IN, _ -> Domain.ALL);
    return new InformationTable(
        kind,
        wanted -> {
          List<@Nullable Object[]> rows = new ArrayList<>(builtIn);
          // A catalog's transaction serves one thread at a time, and two scans may start at once.
          synchronized (catalogs) {
            for (String catalog : catalogs.catalogTypes().keySet()) {
              if (!catalog.equals(SchemaName.BUILT_IN)) {
                rows.addAll(kind.rows(catalogs, catalog, wanted));
              }
            }
          }
          return hold(snapshot(kind, rows));
        });
  }

  private Snapshot snapshot(InformationRows kind, List<@Nullable Object[]> rows) {
    List<Field> columns = kind.columns();
    String name = kind.qualifiedName();
    List<Chunk> chunks = new ArrayList<>();
    try (Allocator scratch = pool.newAllocator(name)) {
      ChunkWriter writer =
          new ChunkWriter(
              Field.types(columns), scratch, () -> pool.newAllocator(name), chunks::add);
      for (List<@Nullable Object[]> part :
          rows.stream().gather(Gatherers.windowFixed(Batch.MAX_ROWS)).toList()) {
        Column[] built = new Column[columns.size()];
        Arrays.setAll(
            built,
            i ->
                Values.column(
                    columns.get(i).type(),
                    part.stream().<@Nullable Object>map(row -> row[i]).toList(),
                    scratch));
        writer.append(new Batch(part.size(), built));
      }
      writer.flush();
    } catch (RuntimeException failure) {
      chunks.forEach(Chunk::release);
      throw failure;
    }
    return new Snapshot(name, columns, chunks);
  }

  private synchronized Snapshot hold(Snapshot snapshot) {
    if (closed) {
      snapshot.close();
      throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
    }
    snapshots.add(snapshot);
    return snapshot;
  }

  @Override
  public synchronized void close() {
    closed = true;
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
  }
}
