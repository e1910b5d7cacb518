package dev.tarn.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The metadata methods for the kinds of object that Tarn does not have, such as keys and
 * procedures. They return empty results with the columns that JDBC prescribes, because tools still
 * read those.
 */
abstract class EmptyMetaData extends DatabaseFeatures {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String PRIVILEGE = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  private static final String PROCEDURE = "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME ";
  private static final String TYPE = "TYPE_CAT TYPE_SCHEM TYPE_NAME ";
  private static final String PARAMETER =
      "COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS ";
  private static final String POSITION = "#CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE ";
  private static final String ROW_KEY =
      "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN";
  private static final String FOREIGN_KEY =
      """
      PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
      FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY""";

  /** Runs a query whose statement closes with its result. */
  abstract ResultSet query(String sql) throws SQLException;

  /**
   * Returns an empty result with these columns. A column is a number if its name starts with {@code
   * #}, and text otherwise.
   */
  private ResultSet none(String columns) throws SQLException {
    return query(
        Pattern.compile("(#?)(\\w+)")
            .matcher(columns)
            .results()
            .map(
                column ->
                    "NULL::%s AS \"%s\""
                        .formatted(
                            column.group(1).isEmpty() ? "VARCHAR" : "INTEGER", column.group(2)))
            .collect(Collectors.joining(", ", "SELECT ", " LIMIT 0")));
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return none(PROCEDURE + "RESERVED1 RESERVED2 RESERVED3 REMARKS #PROCEDURE_TYPE SPECIFIC_NAME");
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return none(
        PROCEDURE
            + PARAMETER
            + "COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB "
            + POSITION
            + "SPECIFIC_NAME");
  }

  /**
   * Returns no rows, because most functions accept several types and this list cannot express that.
   */
  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return none(
        "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME " + PARAMETER + POSITION + "SPECIFIC_NAME");
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return none(TABLE + "COLUMN_NAME " + PRIVILEGE);
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return none(TABLE + PRIVILEGE);
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return none(ROW_KEY);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return none(ROW_KEY);
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
    return none(TABLE + "COLUMN_NAME #KEY_SEQ PK_NAME");
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parent,
      String catalog,
      String schema,
      String table)
      throws SQLException {
    return none(FOREIGN_KEY);
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    return none(
        TABLE
            + "#NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION COLUMN_NAME "
            + "ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION");
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return none(TYPE + "CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE");
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String name) throws SQLException {
    return none(TYPE + "SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
    return none(TABLE + "SUPERTABLE_NAME");
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String type, String attribute)
      throws SQLException {
    return none(
        TYPE
            + "ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX "
            + "#NULLABLE REMARKS ATTR_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB "
            + POSITION
            + "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE");
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return none("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION");
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return none(
        TABLE
            + "COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX COLUMN_USAGE "
            + "REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE");
  }
}
