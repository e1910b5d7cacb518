package dev.tarn.jdbc;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns of a result. */
final class TarnResultSetMetaData extends SelfWrapper implements ResultSetMetaData {
  private static final int SIGN_AND_POINT = 2;

  private final List<Field> columns;
  private final Map<String, Integer> numbers = new HashMap<>();

  TarnResultSetMetaData(List<Field> columns) {
    this.columns = columns;
  }

  /** The number of the first column with this label, in any letter case. */
  int find(String label) throws SQLException {
    Integer known = numbers.get(label);
    if (known != null) {
      return known;
    }
    for (int number = 1; number <= columns.size(); number++) {
      if (getColumnLabel(number).equalsIgnoreCase(label)) {
        numbers.put(label, number);
        return number;
      }
    }
    throw SqlErrors.of(
        SqlState.UNDEFINED_COLUMN,
        "The result has no column \"%s\", only %s"
            .formatted(label, columns.stream().map(Field::name).toList()));
  }

  private Field field(int column) throws SQLException {
    return columns.get(SqlErrors.index(column, columns.size(), "column"));
  }

  private JdbcTypes.Description description(int column) throws SQLException {
    return JdbcTypes.describe(field(column).type());
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    int precision = getPrecision(column);
    return precision == 0 ? Integer.MAX_VALUE : precision + (isSigned(column) ? SIGN_AND_POINT : 0);
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return field(column).name();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return field(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return description(column).code();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return field(column).type().toString();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return LegacyTimes.jdbcClass(description(column).javaClass()).getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return description(column).precision();
  }

  @Override
  public int getScale(int column) throws SQLException {
    return description(column).scale();
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return Number.class.isAssignableFrom(description(column).javaClass());
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return getColumnType(column) == Types.VARCHAR;
  }

  @Override
  public int isNullable(int column) {
    return columnNullable;
  }

  @Override
  public boolean isSearchable(int column) {
    return true;
  }

  @Override
  public boolean isAutoIncrement(int column) {
    return false;
  }

  @Override
  public boolean isCurrency(int column) {
    return false;
  }

  @Override
  public boolean isReadOnly(int column) {
    return true;
  }

  @Override
  public boolean isWritable(int column) {
    return false;
  }

  @Override
  public boolean isDefinitelyWritable(int column) {
    return false;
  }

  @Override
  public String getCatalogName(int column) {
    return "";
  }

  @Override
  public String getSchemaName(int column) {
    return "";
  }

  @Override
  public String getTableName(int column) {
    return "";
  }
}
