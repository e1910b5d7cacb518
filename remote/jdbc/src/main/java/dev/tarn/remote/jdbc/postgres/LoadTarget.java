package dev.tarn.remote.jdbc.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The facts about a table that decide how to load it, so that the load behaves like a single
 * INSERT.
 *
 * @param needsInsert whether COPY would act otherwise or fail. It skips rules, overrides GENERATED
 *     ALWAYS, and refuses most views and row security.
 * @param needsOneStatement whether it matters where a statement ends, as it does to triggers and to
 *     a foreign key from the table to itself
 * @param types of the given columns, in SQL
 */
record LoadTarget(boolean needsInsert, boolean needsOneStatement, List<String> types) {
  private static final String DESCRIBE =
      """
      WITH target AS (SELECT * FROM pg_catalog.pg_class WHERE oid = ?::regclass),
      tree AS (SELECT oid FROM target UNION SELECT relid FROM target, pg_partition_tree(oid))
      SELECT format_type(a.atttypid, a.atttypmod),
        c.relkind NOT IN ('r', 'p') OR c.relhasrules OR row_security_active(c.oid)
          OR a.attidentity = 'a' OR a.attgenerated <> '',
        EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid IN (TABLE tree)
          AND (NOT tgisinternal OR tgconstrrelid IN (TABLE tree)))
      FROM target c CROSS JOIN unnest(?::text[]) WITH ORDINALITY given(name, place)
      LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attname = given.name
      ORDER BY given.place""";

  /** Describes a table, which the connection has locked, for an insert into some columns. */
  static LoadTarget of(Connection connection, String table, List<String> columns)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(DESCRIBE)) {
      statement.setString(1, table);
      statement.setObject(2, columns.toArray(String[]::new));
      boolean needsInsert = false;
      boolean needsOneStatement = false;
      List<String> types = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          types.add(rows.getString(1));
          needsInsert |= rows.getBoolean(2);
          needsOneStatement |= rows.getBoolean(3);
        }
      }
      return new LoadTarget(needsInsert, needsOneStatement, types);
    }
  }
}
