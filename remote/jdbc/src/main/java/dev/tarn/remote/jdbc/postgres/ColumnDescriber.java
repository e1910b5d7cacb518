package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.remote.jdbc.RemoteConnection;
import dev.tarn.remote.jdbc.standard.StandardTypes;
import dev.tarn.remote.jdbc.standard.VerbatimQuery;
import dev.tarn.remote.sql.Source;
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
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.QueryExecutor;
import org.postgresql.jdbc.PgResultSet;

/** Finds the columns of tables and queries, and Tarn's types for them. */
final class ColumnDescriber {
  /** A table that was never analyzed is taken to have rows of 100 bytes. */
  private static final String SUMMARY =
      """
      SELECT CASE WHEN reltuples > 0 THEN reltuples WHEN relkind IN ('r', 'm') THEN pg_relation_size(oid) / 100.0 ELSE 'NaN' END,
        %s, relkind IN ('r', 'p') AND NOT relrowsecurity
      FROM pg_catalog.pg_class c WHERE oid = ?::regclass"""
          .formatted(ReadTransaction.IS_LOCKABLE);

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

  private final PostgresSqlRunner server;
  private final NumericSampler sampler;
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

  /**
   * A type's definition. A domain has a {@code base}, an array has an {@code element}, and for any
   * other type both are 0.
   */
  private record Definition(long base, int modifier, long element, int dimensions) {}

  /** An element type, and the number of list levels around it. */
  private record Shape(PostgresType element, int depth, boolean inet) {}

  /** A table's estimated rows, and what {@link ReadTransaction.Relation} says of it. */
  record Summary(double rows, boolean lockable, boolean selfContained) {}

  ColumnDescriber(ReadTransaction transaction, PostgresDialect dialect, @Nullable Type numeric) {
    server = transaction.server();
    sampler = new NumericSampler(transaction);
    this.dialect = dialect;
    this.numeric = numeric;
  }

  Summary summary(String relation) {
    return server
        .rows(
            SUMMARY,
            row -> new Summary(row.getDouble(1), row.getBoolean(2), row.getBoolean(3)),
            relation)
        .stream()
        .findAny()
        .orElseThrow(() -> ReadTransaction.conflict(relation));
  }

  List<Attribute> attributes(String schema, String table, double rows) {
    return server.rows(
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
   * Has the server parse one statement without running it, and says whether it returns rows. That
   * locks the tables that it names, and needs no right to them.
   */
  static boolean describeOnly(Statement statement, String sql) throws SQLException {
    CachedQuery query =
        statement.getConnection().unwrap(BaseConnection.class).createQuery(sql, false, false);
    if (query.query.getSubqueries() != null) {
      throw new TarnException(
          SqlState.SYNTAX_ERROR,
          "remote_query takes one query, so a second statement is a syntax error. CALL remote_execute runs several");
    }
    return statement
        .unwrap(BaseStatement.class)
        .executeWithFlags(query, QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_DESCRIBE_ONLY);
  }

  /**
   * The columns that a query has now, regardless of the snapshot. The server parses the query on
   * its own here, which proves that its text cannot escape the parentheses that are later put
   * around it.
   */
  List<Attribute> attributes(String query) {
    RemoteConnection remote = server.remote();
    return remote.get(
        connection -> {
          try (Statement statement = remote.statement(connection)) {
            if (!describeOnly(statement, query)) {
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

  /** The columns of SHOW or EXPLAIN. The driver's getMetaData would leave a named statement. */
  List<Field> utilityColumns(String sql) {
    RemoteConnection remote = server.remote();
    return remote.get(
        connection -> {
          try (Statement statement = remote.statement(connection)) {
            if (!describeOnly(statement, sql)) {
              throw VerbatimQuery.withoutRows();
            }
            return StandardTypes.strict().fields(statement.getResultSet().getMetaData());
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
                server
                    .rows(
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

  /** A decimal for each unconstrained numeric, unless an option gives their type. */
  private List<Type> sample(String relation, List<Attribute> attributes, List<Shape> shapes) {
    List<NumericSampler.Column> columns = new ArrayList<>();
    for (int i = 0; i < shapes.size() && numeric == null; i++) {
      if (shapes.get(i).element.type() == null) {
        columns.add(
            new NumericSampler.Column(
                dialect.quote(attributes.get(i).reference), shapes.get(i).depth > 0));
      }
    }
    return sampler.types(relation, columns);
  }
}
