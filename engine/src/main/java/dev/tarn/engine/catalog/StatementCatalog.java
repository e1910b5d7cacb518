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
import dev.tarn.storage.Entry;
import dev.tarn.storage.remote.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalogs as one statement sees them: a table in memory keeps the rows that it had when the
 * statement first named it, until this is closed. A name is looked up in the attached schema that
 * is in use, if there is one, and then among the engine's own tables and views.
 */
public final class StatementCatalog implements Catalog, AutoCloseable {
  private final Relations relations;
  private final Attachments attachments;
  private final TableFunctions functions;
  private final MemoryPool pool;
  private final ExecutionSettings settings;
  private final SchemaName home;
  private final Function<BoundQuery, List<List<@Nullable Object>>> runner;
  private final CatalogViews views;
  private final Map<String, Entry> used = new HashMap<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private boolean listingColumns;
  private final Traffic traffic = new Traffic(this::checkOpen);
  private volatile boolean closed;

  /** Makes the catalog of one statement, with a {@code runner} for {@link #run}. */
  public StatementCatalog(
      Relations relations,
      Attachments attachments,
      TableFunctions functions,
      MemoryPool pool,
      ExecutionSettings settings,
      SchemaName home,
      Function<BoundQuery, List<List<@Nullable Object>>> runner) {
    this.relations = relations;
    this.attachments = attachments;
    this.views = new CatalogViews(attachments);
    this.functions = functions.forStatement(views);
    this.pool = pool;
    this.settings = settings;
    this.home = home;
    this.runner = runner;
  }

  /** The schema in use. */
  public SchemaName home() {
    return home;
  }

  /** The requests that open the statement's tables. They are given up once this is closed. */
  public Traffic traffic() {
    return traffic;
  }

  private void checkOpen() {
    if (closed) {
      throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
    }
  }

  public CatalogViews views() {
    return views;
  }

  /**
   * The table of an attached catalog that a name means, if it means one. It may wait for a server.
   */
  public Optional<AttachedName> attached(List<String> name) {
    return views.find(name, home);
  }

  /** Where CREATE TABLE puts a table, unless that is in memory. It may wait for a server. */
  public Optional<AttachedName> attachedPlace(List<String> name) {
    return views.place(name, home);
  }

  /** The snapshot of a table that this statement's queries read too. */
  public Table open(AttachedName name) {
    return views.open(name, Map.of());
  }

  @Override
  public Table open(String function, List<Object> arguments, Map<String, Object> options) {
    return traffic.during(() -> functions.open(function, arguments, options));
  }

  @Override
  public Optional<Entry> find(List<String> name) {
    return find(name, home);
  }

  @Override
  public Optional<Entry> find(List<String> name, View within) {
    return find(name, SchemaName.parse(within.schema()));
  }

  private Optional<Entry> find(List<String> name, SchemaName schema) {
    if (name.size() > 1
        && name.size() <= 3
        && name.get(name.size() - 2).equalsIgnoreCase(InformationSchema.NAME)
        && (name.size() == 2 || name.getFirst().equalsIgnoreCase(Relations.CATALOG))) {
      return InformationSchema.find(name.getLast()).map(this::describe);
    }
    Optional<AttachedName> attached = traffic.during(() -> views.find(name, schema));
    if (attached.isPresent()) {
      return Optional.of(
          new Attached(travel -> traffic.during(() -> views.open(attached.get(), travel))));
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
      case Relation.Own own -> new Stored(own.table());
      case MemoryTable table -> new Stored(new MemoryRows(table, hold(table.snapshot())));
    };
  }

  private synchronized Snapshot hold(Snapshot snapshot) {
    if (closed) {
      snapshot.close();
      throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
    }
    snapshots.add(snapshot);
    return snapshot;
  }

  /** While views are bound for their columns, those over this schema need none of its rows. */
  private Entry describe(InformationSchema table) {
    List<@Nullable Object[]> own =
        table.ownRows(listingColumns ? List.of() : relations.list(), this::columns);
    return new Stored(
        new InformationTable(
            table,
            wanted -> {
              List<@Nullable Object[]> rows = new ArrayList<>(own);
              // A view serves one thread at a time, and two scans may start at once.
              synchronized (used) {
                rows.addAll(table.attachedRows(views, wanted));
              }
              return hold(table.snapshot(rows, pool));
            }));
  }

  /** A view or table that cannot be opened now has no columns, and does not hide the others. */
  private List<Field> columns(Relation relation) {
    SchemaName schema =
        relation instanceof Relation.View view
            ? SchemaName.parse(view.definition().schema())
            : home;
    try (StatementCatalog apart =
        new StatementCatalog(relations, attachments, functions, pool, settings, schema, runner)) {
      apart.listingColumns = true;
      return switch (relation) {
        case MemoryTable table -> table.fields();
        case Relation.Own own -> own.table().columns();
        case Relation.View(var _, View view) ->
            new Binder(apart, settings, List.of()).bind(view.query(), view.columnNames()).fields();
        case Relation.External(var _, External source) ->
            open(source.function(), List.of(source.location()), Map.of()).columns();
      };
    } catch (TarnException failure) {
      if (InformationSchema.isOfTheListing(failure)) {
        throw failure;
      }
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
  public List<String> namesNear(List<String> name) {
    List<String> qualifier = name.subList(0, name.size() - 1);
    return (qualifier.isEmpty() ? Optional.of(home) : views.schema(qualifier, home))
        .map(this::visibleTables)
        .orElse(List.of());
  }

  /** The schemas of some catalogs, in order. */
  public List<SchemaName> schemas(Predicate<String> catalogs) {
    Stream<SchemaName> attached =
        views.types().keySet().stream()
            .filter(catalogs)
            .flatMap(
                catalog ->
                    views.view(catalog).schemas().stream()
                        .sorted()
                        .map(schema -> new SchemaName(catalog, schema)));
    return Stream.concat(
            Stream.of(SchemaName.MEMORY).filter(own -> catalogs.test(own.catalog())), attached)
        .toList();
  }

  /** The tables and views of a schema, in order. */
  public List<String> tables(SchemaName schema) {
    return schema.isAttached()
        ? views.view(schema.catalog()).tables(schema.schema()).stream().sorted().toList()
        : names();
  }

  /** The same as {@link #tables}, but a schema that the user may not list has none. */
  public List<String> visibleTables(SchemaName schema) {
    return schema.isAttached()
        ? views.view(schema.catalog()).visibleTables(schema.schema()).stream().sorted().toList()
        : names();
  }

  @Override
  public Collection<String> functionNames() {
    return functions.names();
  }

  @Override
  public List<List<@Nullable Object>> run(BoundQuery query) {
    return runner.apply(query);
  }

  @Override
  public External locate(String location) {
    return traffic.during(() -> functions.locate(location));
  }

  @Override
  public synchronized void close() {
    closed = true;
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
    views.close();
  }
}
