package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.CatalogView;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.table.Domain;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.parser.Statement.ObjectKind;
import dev.tarn.storage.Urls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The standard tables that describe the catalogs. */
enum InformationSchema {
  SCHEMATA(text("catalog_name"), text("schema_name")),
  TABLES(text("table_catalog"), text("table_schema"), text("table_name"), text("table_type")),
  VIEWS(text("table_catalog"), text("table_schema"), text("table_name"), text("view_definition")),
  COLUMNS(
      text("table_catalog"),
      text("table_schema"),
      text("table_name"),
      text("column_name"),
      number("ordinal_position"),
      text("is_nullable"),
      text("data_type"),
      number("numeric_precision"),
      number("numeric_scale"));

  static final String NAME = "information_schema";

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
  private final List<Field> columns;

  InformationSchema(Field... columns) {
    this.columns = List.of(columns);
  }

  private static Field text(String name) {
    return new Field(name, ScalarType.VARCHAR);
  }

  private static Field number(String name) {
    return new Field(name, ScalarType.INTEGER);
  }

  static Optional<InformationSchema> find(String name) {
    return Arrays.stream(values()).filter(table -> table.name().equalsIgnoreCase(name)).findAny();
  }

  String qualifiedName() {
    return NAME + "." + Relations.fold(name());
  }

  List<Field> columns() {
    return columns;
  }

  /** The rows about the engine's own tables and views. */
  List<@Nullable Object[]> ownRows(
      List<Relation> relations, Function<Relation, List<Field>> columnsOf) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (this == SCHEMATA) {
      rows.add(row(Relations.CATALOG, NAME));
      rows.add(row(Relations.CATALOG, Relations.SCHEMA));
    }
    for (Relation relation : relations) {
      if (this == TABLES) {
        rows.add(
            row(
                Relations.CATALOG,
                Relations.SCHEMA,
                relation.name(),
                relation.kind() == ObjectKind.VIEW ? "VIEW" : "BASE TABLE"));
      } else if (this == VIEWS && relation instanceof Relation.View view) {
        rows.add(
            row(
                Relations.CATALOG,
                Relations.SCHEMA,
                view.name(),
                Urls.hideQueries(view.definition().query().text())));
      } else if (this == COLUMNS) {
        addColumns(
            SchemaName.MEMORY,
            relation.name(),
            columnsOf.apply(relation),
            i -> !(relation instanceof MemoryTable table) || table.isNullable(i),
            rows);
      }
    }
    return rows;
  }

  /**
   * The rows about attached catalogs, as far as their names are in the domains of the first three
   * columns.
   */
  List<@Nullable Object[]> attachedRows(CatalogViews views, IntFunction<Domain> wanted) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (String catalog :
        within(wanted.apply(0), this == VIEWS ? List.of() : views.types().keySet())) {
      CatalogView view = views.view(catalog);
      for (String schema : within(wanted.apply(1), view.schemas())) {
        if (this == SCHEMATA) {
          rows.add(row(catalog, schema));
          continue;
        }
        for (String table : within(wanted.apply(2), view.visibleTables(schema))) {
          if (this == TABLES) {
            rows.add(row(catalog, schema, table, "BASE TABLE"));
          } else {
            addColumns(
                new SchemaName(catalog, schema),
                table,
                columnsOf(view, schema, table),
                _ -> true,
                rows);
          }
        }
      }
    }
    return rows;
  }

  private static List<String> within(Domain domain, Collection<String> names) {
    return names.stream().filter(name -> domain.overlaps(name, name)).sorted().toList();
  }

  /** Whether a failure to open a table says nothing about that table. */
  static boolean isOfTheListing(TarnException failure) {
    return failure.state() == SqlState.QUERY_CANCELLED || failure.state() == SqlState.OUT_OF_MEMORY;
  }

  /** A table that cannot be opened has no columns, and does not hide the others. */
  private static List<Field> columnsOf(CatalogView view, String schema, String table) {
    try {
      return view.columns(schema, table);
    } catch (TarnException failure) {
      if (isOfTheListing(failure) || failure.state() == SqlState.UNREACHABLE) {
        throw failure;
      }
      return List.of();
    }
  }

  private static void addColumns(
      SchemaName schema,
      String table,
      List<Field> fields,
      IntPredicate nullable,
      List<@Nullable Object[]> rows) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      DecimalType decimal = field.type() instanceof DecimalType type ? type : null;
      rows.add(
          row(
              schema.catalog(),
              schema.schema(),
              table,
              field.name(),
              i + 1L,
              nullable.test(i) ? "YES" : "NO",
              field.type().toString(),
              decimal == null ? null : Long.valueOf(decimal.precision()),
              decimal == null ? null : Long.valueOf(decimal.scale())));
    }
  }

  Snapshot snapshot(List<@Nullable Object[]> rows, MemoryPool pool) {
    try (Allocator scratch = pool.newAllocator(qualifiedName())) {
      Column[] built = new Column[columns.size()];
      for (int i = 0; i < built.length; i++) {
        ColumnBuilder builder = new ColumnBuilder(columns.get(i).type(), scratch);
        for (@Nullable Object[] row : rows) {
          Values.append(builder, row[i]);
        }
        built[i] = builder.build();
      }
      Chunk chunk =
          Chunk.of(
              columns,
              pool.newAllocator(qualifiedName()),
              store -> store.append(new Batch(rows.size(), built)));
      return new Snapshot(qualifiedName(), columns, List.of(chunk));
    }
  }

  private static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }
}
