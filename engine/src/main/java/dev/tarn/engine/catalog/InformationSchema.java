package dev.tarn.engine.catalog;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.parser.Statement.ObjectKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The standard tables that describe the catalog. */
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
  private static final String CATALOG = "memory";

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

  Snapshot snapshot(
      List<Relation> relations, Function<Relation, List<Field>> columnsOf, MemoryPool pool) {
    String name = NAME + "." + Relations.fold(name());
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (this == SCHEMATA) {
      rows.add(row(CATALOG, NAME));
      rows.add(row(CATALOG, Relations.SCHEMA));
    }
    relations.forEach(relation -> addRows(relation, columnsOf, rows));
    try (Allocator scratch = pool.newAllocator(name)) {
      Chunk chunk =
          Chunk.of(
              columns,
              pool.newAllocator(name),
              store -> {
                Column[] built = new Column[columns.size()];
                for (int i = 0; i < built.length; i++) {
                  ColumnBuilder builder = new ColumnBuilder(columns.get(i).type(), scratch);
                  for (@Nullable Object[] row : rows) {
                    Values.append(builder, row[i]);
                  }
                  built[i] = builder.build();
                }
                store.append(new Batch(rows.size(), built));
              });
      return new Snapshot(name, columns, List.of(chunk));
    }
  }

  private void addRows(
      Relation relation, Function<Relation, List<Field>> columnsOf, List<@Nullable Object[]> rows) {
    if (this == TABLES) {
      String type = relation.kind() == ObjectKind.VIEW ? "VIEW" : "BASE TABLE";
      rows.add(row(CATALOG, Relations.SCHEMA, relation.name(), type));
    } else if (this == VIEWS && relation instanceof Relation.View view) {
      rows.add(row(CATALOG, Relations.SCHEMA, view.name(), view.definition().query().text()));
    } else if (this == COLUMNS) {
      List<Field> fields = columnsOf.apply(relation);
      for (int i = 0; i < fields.size(); i++) {
        rows.add(columnRow(relation, i, fields.get(i)));
      }
    }
  }

  private static @Nullable Object[] columnRow(Relation relation, int index, Field field) {
    boolean nullable = !(relation instanceof MemoryTable table) || table.isNullable(index);
    DecimalType decimal = field.type() instanceof DecimalType type ? type : null;
    return row(
        CATALOG,
        Relations.SCHEMA,
        relation.name(),
        field.name(),
        index + 1L,
        nullable ? "YES" : "NO",
        field.type().toString(),
        decimal == null ? null : Long.valueOf(decimal.precision()),
        decimal == null ? null : Long.valueOf(decimal.scale()));
  }

  private static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }
}
