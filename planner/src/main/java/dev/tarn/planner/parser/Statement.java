package dev.tarn.planner.parser;

import dev.tarn.api.type.Field;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * One parsed statement. No name in it has been looked up, so it can be kept and run again.
 *
 * <p>The name of a table or a view is the list of its dotted parts, as they were spelled.
 */
public sealed interface Statement {
  /** The number of values that must be supplied for its {@code ?} or {@code $n} parameters. */
  default int parameterCount() {
    return 0;
  }

  /** What CREATE does when the name is taken. */
  enum OnConflict {
    FAIL,
    REPLACE,
    IGNORE
  }

  enum ObjectKind {
    TABLE,
    VIEW
  }

  /**
   * A query.
   *
   * @param text its own SQL text
   * @param tree its syntax tree, which nothing changes
   */
  record Query(String text, SqlNode tree, int parameterCount) implements Statement {}

  /**
   * EXPLAIN.
   *
   * @param format the word after FORMAT in lower case, or {@code text}
   */
  record Explain(Query query, boolean analyze, String format) implements Statement {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /** DESCRIBE. For {@code DESCRIBE t}, the query is {@code SELECT * FROM t}. */
  record Describe(Query query) implements Statement {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /**
   * CREATE VIEW.
   *
   * @param columnNames new names for the query's first columns, often none
   */
  record CreateView(List<String> name, List<String> columnNames, Query query, OnConflict onConflict)
      implements Statement {}

  /** CREATE TABLE with a list of columns. */
  record CreateTable(List<String> name, List<ColumnDefinition> columns, OnConflict onConflict)
      implements Statement {}

  /** A column of {@link CreateTable}. */
  record ColumnDefinition(Field field, boolean notNull) {}

  /**
   * CREATE TABLE ... AS.
   *
   * @param columnNames new names for the query's first columns, often none
   */
  record CreateTableAs(
      List<String> name, List<String> columnNames, Query query, OnConflict onConflict)
      implements Statement {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /**
   * CREATE TABLE ... LOCATION, which gives a name to data that exists.
   *
   * @param format the word after USING in lower case, or null if it is to be detected
   * @param storage the storage location that {@code location} is a path in, if it is
   */
  record RegisterTable(
      List<String> name,
      @Nullable String format,
      @Nullable String storage,
      String location,
      OnConflict onConflict)
      implements Statement {}

  /** A statement that writes a table or files. */
  record Write(WriteCommand command, int parameterCount) implements Statement {}

  /**
   * CALL.
   *
   * @param name the procedure in lower case
   * @param arguments a query of one row
   */
  record CallProcedure(String name, Query arguments) implements Statement {
    @Override
    public int parameterCount() {
      return arguments.parameterCount();
    }
  }

  /** With {@code purge}, the table's catalog is asked to delete its files too. */
  record Drop(ObjectKind kind, List<String> name, boolean ifExists, boolean purge)
      implements Statement {}

  /** A statement about catalogs, schemas or storage locations. */
  record Manage(CatalogCommand command) implements Statement {}

  /** What {@link Show} lists. */
  enum Listing {
    TABLES,
    ALL_TABLES,
    SCHEMAS,
    CATALOGS,
    LOCATIONS
  }

  /**
   * SHOW of a list.
   *
   * @param within the catalog or the schema after FROM, often none
   */
  record Show(Listing listing, List<String> within) implements Statement {}

  /**
   * SET, or RESET.
   *
   * @param name the setting in lower case; {@code SET TIME ZONE} gives {@code timezone}
   * @param value the text of the string, number or word, or null for the default
   */
  record SetSetting(String name, @Nullable String value) implements Statement {}

  /**
   * SHOW of one setting.
   *
   * @param name the setting in lower case, or {@code all}
   */
  record ShowSetting(String name) implements Statement {}
}
