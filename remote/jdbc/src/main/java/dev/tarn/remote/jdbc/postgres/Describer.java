package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.remote.jdbc.Link;
import dev.tarn.remote.jdbc.standard.VerbatimQuery;
import dev.tarn.remote.sql.Source;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;
import org.postgresql.jdbc.PgResultSet;

/** Finds the columns of tables and queries, and Tarn's types for them. */
final class Describer {
  /**
   * So many rows decide the scale of an unconstrained numeric. A value that it cannot hold is an
   * error.
   */
  private static final int SAMPLED_ROWS = 10_000;

  private static final int LEAST_SCALE = 6;

  /** A table that was never analyzed is taken to have rows of 100 bytes. */
  private static final String ROW_COUNT =
      """
      SELECT CASE WHEN reltuples > 0 THEN reltuples WHEN relkind IN ('r', 'm') THEN pg_relation_size(oid) / 100.0 ELSE 'NaN' END
      FROM pg_catalog.pg_class WHERE oid = ?::regclass""";

  private static final String ATTRIBUTES =
      """
      SELECT a.attname, a.atttypid, a.atttypmod, a.attndims, a.attcollation NOT IN (0, 100), s.n_distinct, s.null_frac
      FROM pg_catalog.pg_attribute a
      LEFT JOIN (
        SELECT DISTINCT ON (attname) attname, n_distinct, null_frac FROM pg_catalog.pg_stats
        WHERE schemaname = ? AND tablename = ?) s USING (attname)
      WHERE a.attrelid = ?::regclass AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

  private static final String TYPE =
      """
      SELECT typbasetype, typtypmod, CASE WHEN typcategory = 'A' AND starts_with(typname::text, '_') THEN typelem ELSE 0 END, typndims
      FROM pg_catalog.pg_type WHERE oid = ?::oid""";

  private final Link link;
  private final PostgresDialect dialect;
  private final @Nullable Type numeric;
  private final Map<Long, Definition> definitions = new ConcurrentHashMap<>();

  /**
   * A column as the server describes it.
   *
   * @param reference its name inside the relation
   * @param collated whether it may have a collation other than the database's
   */
  record Attribute(
      String name,
      String reference,
      long type,
      int modifier,
      int dimensions,
      boolean collated,
      ColumnStatistics statistics) {}

  /** A type that is a domain over a base, an array of an element, or with both 0 neither. */
  private record Definition(long base, int modifier, long element, int dimensions) {}

  /** An element's type inside some levels of lists. */
  private record Shape(PostgresType element, int depth, boolean inet) {}

  /** Reads the current row. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  Describer(Link link, PostgresDialect dialect, @Nullable Type numeric) {
    this.link = link;
    this.dialect = dialect;
    this.numeric = numeric;
  }

  <T> List<T> rows(String sql, RowReader<T> reader, Object... parameters) {
    return link.get(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            link.onCancel(statement::cancel);
            for (int i = 0; i < parameters.length; i++) {
              statement.setObject(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
              while (result.next()) {
                rows.add(reader.read(result));
              }
            }
            return rows;
          }
        });
  }

  double rowCount(String relation) {
    return rows(ROW_COUNT, row -> row.getDouble(1), relation).stream().findAny().orElse(Double.NaN);
  }

  List<Attribute> attributes(String schema, String table, double rows) {
    return rows(
        ATTRIBUTES,
        row -> {
          // A negative count is a share of the rows, and 0 is unknown.
          double distinct = row.getDouble(6);
          ColumnStatistics statistics =
              distinct == 0
                  ? ColumnStatistics.UNKNOWN
                  : new ColumnStatistics(
                      null, null, distinct < 0 ? -distinct * rows : distinct, row.getDouble(7));
          return new Attribute(
              row.getString(1),
              row.getString(1),
              row.getLong(2),
              row.getInt(3),
              row.getInt(4),
              row.getBoolean(5),
              statistics);
        },
        schema,
        table,
        dialect.quote(schema) + "." + dialect.quote(table));
  }

  /**
   * The server parses the query by itself, so its text cannot reach out of the parentheses that it
   * is put in later.
   */
  List<Attribute> attributes(String query) {
    return link.get(
        connection -> {
          try (Statement statement = link.statement(connection)) {
            statement.setEscapeProcessing(false);
            if (!statement
                .unwrap(BaseStatement.class)
                .executeWithFlags(
                    query, QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_DESCRIBE_ONLY)) {
              throw VerbatimQuery.withoutRows();
            }
            PgResultSet result = statement.getResultSet().unwrap(PgResultSet.class);
            ResultSetMetaData columns = result.getMetaData();
            List<Attribute> attributes = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
              int modifier =
                  PostgresType.numericModifier(columns.getPrecision(i), columns.getScale(i));
              attributes.add(
                  new Attribute(
                      columns.getColumnLabel(i),
                      "c" + i,
                      Integer.toUnsignedLong(result.getColumnOID(i)),
                      modifier,
                      0,
                      true,
                      ColumnStatistics.UNKNOWN));
            }
            return attributes;
          }
        });
  }

  /** The columns of a relation, which is what stands in FROM. */
  List<PostgresColumn> resolve(String relation, List<Attribute> attributes) {
    List<Shape> shapes =
        Lists.map(attributes, each -> shape(each.type, each.modifier, each.dimensions));
    Iterator<Type> sampled = sample(relation, attributes, shapes).iterator();
    List<PostgresColumn> columns = new ArrayList<>();
    for (int i = 0; i < attributes.size(); i++) {
      Shape shape = shapes.get(i);
      PostgresType element =
          shape.element.type() != null
              ? shape.element
              : numeric != null
                  ? new PostgresType(numeric, dialect.typeName(numeric))
                  : new PostgresType(sampled.next(), "");
      columns.add(
          column(attributes.get(i), shape, Objects.requireNonNull(element.type()), element.cast()));
    }
    return columns;
  }

  private static PostgresColumn column(
      Attribute attribute, Shape shape, Type element, String cast) {
    Type type = nested(element, shape.depth);
    // Another collation may equate different texts, and cannot be mixed with a third.
    String suffix =
        (cast.isEmpty() ? "" : "::" + cast + (shape.depth > 0 ? "[]" : ""))
            + (attribute.collated && type == ScalarType.VARCHAR ? " COLLATE \"C\"" : "");
    UnaryOperator<String> conversion =
        column ->
            shape.inet
                ? "abbrev(" + column + ")"
                : suffix.isEmpty() ? column : "(" + column + suffix + ")";
    Type loaded = shape.element.type() == null ? nested(ScalarType.VARCHAR, shape.depth) : type;
    return new PostgresColumn(
        new Field(attribute.name, type),
        new Source.SourceColumn(attribute.reference, conversion, false),
        new Field(attribute.name, loaded));
  }

  private static Type nested(Type element, int depth) {
    return depth == 0 ? element : new ListType(nested(element, depth - 1));
  }

  private Shape shape(long oid, int modifier, int dimensions) {
    PostgresType builtIn = PostgresType.builtIn(oid, modifier);
    if (builtIn != null) {
      return new Shape(builtIn, 0, oid == PostgresType.INET);
    }
    Definition definition =
        definitions.computeIfAbsent(
            oid,
            _ ->
                rows(
                        TYPE,
                        row ->
                            new Definition(
                                row.getLong(1), row.getInt(2), row.getLong(3), row.getInt(4)),
                        oid)
                    .getFirst());
    if (definition.base != 0) {
      return shape(definition.base, definition.modifier, definition.dimensions);
    }
    if (definition.element == 0) {
      return new Shape(PostgresType.TEXT, 0, false);
    }
    Shape element = shape(definition.element, modifier, 0);
    return new Shape(
        element.depth == 0 ? element.element : PostgresType.TEXT, Math.max(1, dimensions), false);
  }

  /** A decimal for each unconstrained numeric, from the digits that the first rows have. */
  private List<Type> sample(String relation, List<Attribute> attributes, List<Shape> shapes) {
    List<String> columns = new ArrayList<>();
    List<String> measures = new ArrayList<>();
    for (int i = 0; i < shapes.size() && numeric == null; i++) {
      if (shapes.get(i).element.type() == null) {
        String column = dialect.quote(attributes.get(i).reference);
        columns.add(column);
        for (String measure :
            List.of(
                "min_scale(%s)",
                "CASE WHEN abs(%1$s) < 1e38 THEN length(trunc(abs(%1$s))::text) END")) {
          measures.add(
              shapes.get(i).depth == 0
                  ? "max(" + measure.formatted(column) + ")"
                  : "max((SELECT max(%s) FROM unnest(s.%s) e(v)))"
                      .formatted(measure.formatted("e.v"), column));
        }
      }
    }
    String sql =
        "SELECT %s FROM (SELECT %s FROM %s r LIMIT %d) s"
            .formatted(
                String.join(", ", measures), String.join(", ", columns), relation, SAMPLED_ROWS);
    return columns.isEmpty()
        ? List.of()
        : link.get(
            connection -> {
              try (Statement statement = link.statement(connection)) {
                statement.setEscapeProcessing(false);
                ResultSet row = statement.executeQuery(sql);
                row.next();
                List<Type> types = new ArrayList<>();
                for (int i = 1; i < measures.size(); i += 2) {
                  int scale =
                      Math.min(
                          Math.max(row.getInt(i), LEAST_SCALE),
                          DecimalType.MAX_PRECISION - row.getInt(i + 1));
                  types.add(new DecimalType(DecimalType.MAX_PRECISION, scale));
                }
                return types;
              }
            });
  }
}
