package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.CatalogEntry;
import dev.tarn.api.catalog.CatalogTransaction;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on a {@link MemoryCatalog}. A table keeps the rows that it had when the transaction
 * first named it. Tables and views that are created or dropped change for others at the commit.
 */
final class MemoryTransaction implements CatalogTransaction {
  /** A relation as the transaction sees it, with its rows if it is a stored table. */
  private record Seen(Relation relation, @Nullable Table table) {}

  private final MemoryCatalog catalog;
  private final MemoryPool pool;
  private final Map<String, Seen> seen = new HashMap<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private final Map<String, MemoryCatalog.Change> changes = new LinkedHashMap<>();
  private boolean closed;

  MemoryTransaction(MemoryCatalog catalog, MemoryPool pool) {
    this.catalog = catalog;
    this.pool = pool;
  }

  @Override
  public List<String> schemas() {
    return List.of(catalog.defaultSchema());
  }

  @Override
  public synchronized List<String> tables(String schema) {
    Map<String, Relation> relations = catalog.relations();
    changes.forEach((key, change) -> relations.compute(key, (_, _) -> change.relation()));
    return relations.values().stream().map(Relation::name).toList();
  }

  @Override
  public boolean exists(String schema, String table) {
    return find(table).isPresent();
  }

  @Override
  public CatalogEntry entry(String schema, String name) {
    return require(name).relation().entry();
  }

  @Override
  public Table open(String schema, String table, Map<String, Object> travel) {
    if (!travel.isEmpty()) {
      throw noHistory(table);
    }
    return Objects.requireNonNull(require(table).table());
  }

  @Override
  public Set<Integer> requiredColumns(String schema, String table) {
    return require(table).relation() instanceof MemoryTable stored
        ? stored.requiredColumns()
        : Set.of();
  }

  static TarnException noHistory(String table) {
    return new TarnException(
        SqlState.WRONG_OBJECT_TYPE, "\"" + table + "\" has no history to travel in");
  }

  private Seen require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new TarnException(
                    SqlState.UNDEFINED_TABLE, "There is no table or view \"" + name + "\""));
  }

  private synchronized Optional<Seen> find(String name) {
    if (closed) {
      throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
    }
    String key = SchemaName.fold(name);
    Optional<Seen> found = Optional.ofNullable(seen.get(key));
    if (found.isEmpty()) {
      MemoryCatalog.Change change = changes.get(key);
      found =
          change == null
              ? catalog.read(key, this::see)
              : Optional.ofNullable(change.relation()).map(this::see);
      found.ifPresent(relation -> seen.put(key, relation));
    }
    return found;
  }

  private Seen see(Relation relation) {
    return switch (relation) {
      case Relation.Defined _ -> new Seen(relation, null);
      case Relation.Registered registered -> new Seen(relation, registered.table());
      case MemoryTable table -> {
        Snapshot snapshot = table.snapshot();
        snapshots.add(snapshot);
        yield new Seen(relation, new MemoryRows(table, snapshot));
      }
    };
  }

  @Override
  public TableWrite createTable(
      String schema, String table, TableDefinition definition, Allocator memory) {
    return newTable(table, definition, memory, false);
  }

  @Override
  public TableWrite replaceTable(
      String schema, String table, TableDefinition definition, Allocator memory) {
    return newTable(table, definition, memory, true);
  }

  private TableWrite newTable(
      String name, TableDefinition definition, Allocator memory, boolean mayReplace) {
    MemoryTable table = new MemoryTable(name, definition.columns(), definition.required(), pool);
    change(name, table, mayReplace);
    List<Integer> allColumns = IntStream.range(0, definition.columns().size()).boxed().toList();
    return new MemoryWrite(
        table,
        List.of(),
        new WriteRequest(WriteRequest.Kind.APPEND, allColumns, List.of(), memory),
        false);
  }

  @Override
  public void define(String schema, String name, CatalogEntry entry, boolean replace) {
    change(name, new Relation.Defined(name, entry), replace);
  }

  @Override
  public void dropTable(String schema, String table, boolean purge) {
    if (purge) {
      throw TarnException.unsupported("PURGE outside an attached catalog");
    }
    change(table, null, true);
  }

  @Override
  public void dropView(String schema, String view) {
    change(view, null, true);
  }

  @Override
  public void createSchema(String schema) {
    throw TarnException.unsupported("CREATE SCHEMA outside an attached catalog");
  }

  @Override
  public void dropSchema(String schema) {
    throw TarnException.unsupported("DROP SCHEMA outside an attached catalog");
  }

  private synchronized void change(String name, @Nullable Relation relation, boolean mayReplace) {
    String key = SchemaName.fold(name);
    seen.remove(key);
    MemoryCatalog.Change earlier = changes.remove(key);
    if (earlier != null) {
      discard(earlier);
    }
    boolean replaces = mayReplace || (earlier != null && earlier.mayReplace());
    changes.put(key, new MemoryCatalog.Change(relation, replaces));
  }

  @Override
  public synchronized void commit() {
    if (!changes.isEmpty()) {
      catalog.apply(changes);
      changes.clear();
    }
  }

  @Override
  public synchronized void rollback() {
    changes.values().forEach(MemoryTransaction::discard);
    changes.clear();
  }

  private static void discard(MemoryCatalog.Change change) {
    Optional.ofNullable(change.relation()).ifPresent(Relation::drop);
  }

  @Override
  public synchronized void close() {
    closed = true;
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
  }
}
