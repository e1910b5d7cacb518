package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.planner.binder.Binder;
import dev.tarn.planner.binder.Catalog;
import dev.tarn.planner.logical.BoundQuery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one statement sees it: a table in memory keeps the rows that it had when the
 * statement first named it, until this is closed.
 */
public final class StatementCatalog implements Catalog, AutoCloseable {
  private final Relations relations;
  private final TableFunctions functions;
  private final MemoryPool pool;
  private final ExecutionSettings settings;
  private final Function<BoundQuery, List<List<@Nullable Object>>> runner;
  private final Map<String, Entry> used = new HashMap<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private boolean listingColumns;
  private boolean closed;

  /** Makes the catalog of one statement, with a {@code runner} for {@link #run}. */
  public StatementCatalog(
      Relations relations,
      TableFunctions functions,
      MemoryPool pool,
      ExecutionSettings settings,
      Function<BoundQuery, List<List<@Nullable Object>>> runner) {
    this.relations = relations;
    this.functions = functions;
    this.pool = pool;
    this.settings = settings;
    this.runner = runner;
  }

  @Override
  public Optional<Entry> find(List<String> name) {
    if (name.size() == 2 && Relations.fold(name.getFirst()).equals(InformationSchema.NAME)) {
      return InformationSchema.find(Relations.fold(name.getLast())).map(this::fill);
    }
    // No table can be dropped between its look-up and its snapshot.
    synchronized (relations) {
      return relations
          .find(name)
          .map(
              relation ->
                  used.computeIfAbsent(Relations.fold(relation.name()), _ -> entry(relation)));
    }
  }

  private Entry entry(Relation relation) {
    return switch (relation) {
      case Relation.View view -> view.definition();
      case Relation.External external -> external.source();
      case MemoryTable table -> hold(table.snapshot());
    };
  }

  private synchronized Entry hold(Snapshot snapshot) {
    if (closed) {
      snapshot.close();
      throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
    }
    snapshots.add(snapshot);
    return new Stored(snapshot);
  }

  /** While views are bound for their columns, those over this schema need none of its rows. */
  private Entry fill(InformationSchema table) {
    if (listingColumns) {
      return hold(table.snapshot(List.of(), this::columns, pool));
    }
    listingColumns = true;
    try {
      return hold(table.snapshot(relations.list(), this::columns, pool));
    } finally {
      listingColumns = false;
    }
  }

  /** A view or table that cannot be opened now has no columns, and does not hide the others. */
  private List<Field> columns(Relation relation) {
    try (StatementCatalog apart =
        new StatementCatalog(relations, functions, pool, settings, runner)) {
      apart.listingColumns = true;
      return switch (relation) {
        case MemoryTable table -> table.fields();
        case Relation.View(var _, View view) ->
            new Binder(apart, settings, List.of()).bind(view.query(), view.columnNames()).fields();
        case Relation.External(var _, External source) ->
            open(source.function(), List.of(source.location()), Map.of()).columns();
      };
    } catch (TarnException _) {
      return List.of();
    }
  }

  /** Whether the statement has named a relation, directly or through a view. */
  public boolean hasUsed(String name) {
    return used.containsKey(Relations.fold(name));
  }

  @Override
  public List<String> names() {
    return relations.list().stream().map(Relation::name).toList();
  }

  @Override
  public Collection<String> functionNames() {
    return functions.names();
  }

  @Override
  public Table open(String function, List<Object> arguments, Map<String, Object> options) {
    return functions.open(function, arguments, options);
  }

  @Override
  public List<List<@Nullable Object>> run(BoundQuery query) {
    return runner.apply(query);
  }

  @Override
  public External locate(String location) {
    return functions.locate(location);
  }

  @Override
  public synchronized void close() {
    closed = true;
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
  }
}
