package dev.tarn.engine;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.api.type.Field;
import dev.tarn.engine.catalog.AttachedName;
import dev.tarn.engine.catalog.Relation;
import dev.tarn.engine.catalog.Relations;
import dev.tarn.engine.catalog.TableFunctions;
import dev.tarn.exec.relational.ValuesOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.write.WriteOperator;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.binder.Catalog;
import dev.tarn.planner.parser.Statement;
import dev.tarn.planner.parser.Statement.ColumnDefinition;
import dev.tarn.planner.parser.Statement.OnConflict;
import dev.tarn.planner.parser.WriteCommand;
import dev.tarn.storage.TableFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * CREATE TABLE for a table in an attached catalog or at a location.
 *
 * @param columnNames new names for the first columns of its query
 */
record Creations(Run run, QueryCompiler compiler, List<String> columnNames) {
  /**
   * Creates a table whose statement names no format, if its name puts it in an attached catalog.
   */
  OptionalLong createIfAttached(
      List<String> name,
      List<ColumnDefinition> columns,
      Statement.@Nullable Query query,
      OnConflict onConflict) {
    return run.plan(() -> run.catalog.attachedPlace(name)).isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(
            create(
                new WriteCommand.Create(
                    name, columns, null, null, null, List.of(), Map.of(), query, onConflict)));
  }

  /** Returns the count of the new rows. */
  long create(WriteCommand.Create written) {
    WriteCommand.Create create = written.resolved(run.session.engine.storage.locations()::resolve);
    run.session
        .engine
        .storage
        .restrictions()
        .checkChange("create the table " + String.join(".", create.name()));
    Optional<AttachedName> place = run.plan(() -> run.catalog.attachedPlace(create.name()));
    return place.isPresent() ? createAttached(create, place.get()) : createAtLocation(create);
  }

  private long createAttached(WriteCommand.Create create, AttachedName place) {
    String type = String.valueOf(run.catalog.views().types().get(place.catalog()));
    if (create.format() != null && !create.format().equals(type)) {
      throw TarnException.unsupported(
          "USING %s in the catalog \"%s\" of type %s"
              .formatted(create.format(), place.catalog(), type));
    }
    boolean taken =
        run.plan(
            () ->
                run.catalog
                    .attached(List.of(place.catalog(), place.schema(), place.table()))
                    .isPresent());
    if (taken && create.onConflict() == OnConflict.REPLACE) {
      throw TarnException.unsupported(
          "Replacing the table " + place + " other than by INSERT OVERWRITE");
    }
    if (taken && create.onConflict() == OnConflict.FAIL) {
      throw new TarnException(SqlState.DUPLICATE_TABLE, "The table " + place + " exists already");
    }
    return taken
        ? 0
        : write(
            create,
            (table, memory) ->
                place.view().createTable(place.schema(), place.table(), table, memory));
  }

  private long createAtLocation(WriteCommand.Create create) {
    String format = create.format();
    String location = create.location();
    if (format == null || location == null) {
      throw new TarnException(
          SqlState.SYNTAX_ERROR,
          "Outside an attached catalog, a stored table needs both USING and LOCATION");
    }
    TarnEngine engine = run.session.engine;
    TableFormat known = TableFunctions.named(format);
    if (known == TableFormat.PARQUET && create.query() == null) {
      throw TarnException.unsupported(
          "A list of columns with USING parquet, whose files state their own,");
    }
    String name = Relations.nameToCreate(create.name());
    if (!engine.relations.mayCreate(name, Statement.ObjectKind.TABLE, create.onConflict())) {
      return 0;
    }
    engine.storage.checkWritable(location);
    long rows =
        write(
            create,
            (table, memory) ->
                engine.functions.create(
                    format,
                    location,
                    known == TableFormat.PARQUET ? withStoredKeys(table) : table,
                    memory));
    engine.relations.create(
        new Relation.External(name, new Catalog.External(known.function(), location)),
        create.onConflict());
    return rows;
  }

  /**
   * Folders' names have no types and no place among the columns, so a table's files hold its keys
   * too.
   */
  private static TableDefinition withStoredKeys(TableDefinition table) {
    Map<String, String> options = new LinkedHashMap<>(table.properties());
    options.putIfAbsent("write_partition_columns", "true");
    return new TableDefinition(
        table.columns(), table.required(), table.partitioning(), table.location(), options);
  }

  private long write(
      WriteCommand.Create create, BiFunction<TableDefinition, Allocator, TableWrite> begin) {
    List<ColumnDefinition> listed = create.columns();
    Statement.Query query = create.query();
    QueryPlan plan = query == null ? null : compiler.compile(query, columnNames);
    List<Field> columns =
        plan == null ? listed.stream().map(ColumnDefinition::field).toList() : plan.fields();
    Operator rows =
        plan == null ? new ValuesOperator(Field.types(columns), List.of()) : plan.operator();
    Set<Integer> required =
        IntStream.range(0, listed.size())
            .filter(i -> listed.get(i).notNull())
            .boxed()
            .collect(Collectors.toSet());
    TableDefinition table =
        define(columns, required, create.partitioning(), create.location(), create.properties());
    try {
      return Writes.execute(
          run,
          memory -> begin.apply(table, memory),
          rows,
          WriteRequest.Kind.APPEND,
          WriteOperator.PART_ROWS);
    } catch (TarnException e) {
      if (create.onConflict() == OnConflict.IGNORE
          && (e.state() == SqlState.DUPLICATE_TABLE || e.state() == SqlState.DUPLICATE_FILE)) {
        return 0;
      }
      throw e;
    }
  }

  /** Checks the names of columns and partition keys. */
  static TableDefinition define(
      List<Field> columns,
      Set<Integer> required,
      List<WriteCommand.PartitionKey> keys,
      @Nullable String location,
      Map<String, String> properties) {
    Changes.checkDistinct(columns);
    List<TableDefinition.Partitioning> partitioning = new ArrayList<>();
    for (WriteCommand.PartitionKey key : keys) {
      int column =
          IntStream.range(0, columns.size())
              .filter(i -> columns.get(i).name().equalsIgnoreCase(key.column()))
              .findAny()
              .orElseThrow(
                  () ->
                      new TarnException(
                          SqlState.UNDEFINED_COLUMN,
                          "There is no column \"" + key.column() + "\" to partition by"));
      if (columns.get(column).type().isNested()) {
        throw TarnException.unsupported(
            "Partitioning by a column of type " + columns.get(column).type());
      }
      var item = new TableDefinition.Partitioning(key.transform(), column, key.argument());
      if (partitioning.contains(item)) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN, "The partitioning names \"" + key.column() + "\" twice");
      }
      partitioning.add(item);
    }
    return new TableDefinition(columns, required, partitioning, location, properties);
  }
}
