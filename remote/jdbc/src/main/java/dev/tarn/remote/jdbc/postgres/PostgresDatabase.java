package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.CatalogView;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.remote.jdbc.Connector;
import dev.tarn.remote.jdbc.Database;
import dev.tarn.remote.jdbc.DatabaseTable;
import dev.tarn.remote.jdbc.Link;
import dev.tarn.remote.jdbc.standard.StandardTypes;
import dev.tarn.remote.jdbc.standard.VerbatimQuery;
import dev.tarn.remote.split.Feed;
import dev.tarn.remote.sql.Dialect;
import dev.tarn.remote.sql.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL, in a read-only transaction that sees one snapshot from the first look-up on. */
public final class PostgresDatabase extends Database {
  /**
   * Stopping a query early fails the transaction. Going back to the savepoint keeps its snapshot.
   */
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL TimeZone = 'UTC'; \
      SET LOCAL extra_float_digits = 1; SAVEPOINT tarn""";

  private static final String RELATIONS =
      """
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname = ?""";

  /** What returns rows but cannot be a subquery. */
  private static final Pattern UTILITY = Pattern.compile("(?is)\\s*(SHOW|EXPLAIN)\\s[^;]*");

  private final PostgresDialect dialect;
  private final Link link;
  private final Describer describer;

  private PostgresDatabase(Connector connector, PostgresDialect dialect, @Nullable Type numeric) {
    super(connector);
    this.dialect = dialect;
    link = new Link(connector, step(BEGIN), step("ROLLBACK TO SAVEPOINT tarn"));
    describer = new Describer(link, dialect, numeric);
  }

  /**
   * Makes a view for each statement, of the database behind a connection.
   *
   * @param numeric the type for a numeric that no decimal fits by its declaration, or null to go by
   *     its values
   */
  public static Supplier<CatalogView> views(
      Connector connector, Connection connection, @Nullable Type numeric) throws SQLException {
    PostgresDialect dialect =
        new PostgresDialect(
            "UTF8"
                .equals(
                    connection.unwrap(PGConnection.class).getParameterStatus("server_encoding")));
    return () -> new PostgresDatabase(connector, dialect, numeric);
  }

  private static Link.Step step(String sql) {
    return connection -> {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    };
  }

  @Override
  protected Link link() {
    return link;
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public List<String> schemas() {
    return names(
        "SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_(toast|temp)' AND has_schema_privilege(oid, 'USAGE') ORDER BY 1");
  }

  @Override
  public List<String> tables(String schema) {
    return names("SELECT c.relname " + RELATIONS + " ORDER BY 1", schema);
  }

  @Override
  public boolean exists(String schema, String table) {
    return names("SELECT c.relname " + RELATIONS + " AND c.relname = ?", schema, table)
        .contains(table);
  }

  private List<String> names(String sql, String... parameters) {
    return Arrays.stream(parameters).anyMatch(name -> name.contains("\0"))
        ? List.of()
        : describer.rows(sql, row -> row.getString(1), (Object[]) parameters);
  }

  @Override
  protected Table open(String description, String schema, String table) {
    String name = dialect.quote(schema) + "." + dialect.quote(table);
    double rows = describer.rowCount(name);
    List<Describer.Attribute> attributes = describer.attributes(schema, table, rows);
    List<PostgresColumn> columns = describer.resolve(name, attributes);
    return new DatabaseTable(
        this,
        description,
        Lists.map(columns, PostgresColumn::field),
        Lists.map(columns, PostgresColumn::loaded),
        new Source(name, Lists.map(columns, PostgresColumn::source)),
        rows,
        Lists.map(attributes, Describer.Attribute::statistics),
        request ->
            new CopyLoad(
                connector(),
                dialect,
                name,
                Lists.map(columns, PostgresColumn::loaded),
                request.givenColumns()));
  }

  @Override
  protected Table query(String text) {
    int end = text.length();
    while (end > 0
        && (text.charAt(end - 1) == ';' || Character.isWhitespace(text.charAt(end - 1)))) {
      end--;
    }
    String sql = text.substring(0, end);
    if (UTILITY.matcher(sql).matches()) {
      return VerbatimQuery.open(name(), link, StandardTypes.strict(), sql);
    }
    List<Describer.Attribute> attributes = describer.attributes(sql);
    // The line break ends a comment, and the list gives columns that share a name one each.
    String name =
        "(SELECT * FROM (%s\n) q(%s))"
            .formatted(
                sql, String.join(", ", Lists.map(attributes, Describer.Attribute::reference)));
    List<PostgresColumn> columns = describer.resolve(name, attributes);
    return new DatabaseTable(
        this,
        name(),
        Lists.map(columns, PostgresColumn::field),
        List.of(),
        new Source(name, Lists.map(columns, PostgresColumn::source)),
        Double.NaN,
        List.of(),
        _ -> {
          throw TarnException.unsupported("Writing to remote_query");
        });
  }

  @Override
  public Scan scan(RemoteQuery query, ScanRequest request) {
    return new Feed(new CopySender(link, query), query.columns(), request.context());
  }
}
