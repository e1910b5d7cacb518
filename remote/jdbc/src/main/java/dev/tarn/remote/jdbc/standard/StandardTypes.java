package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Maps a driver's JDBC types to Tarn's types.
 *
 * @param declared the JDBC types that the database says it has. One with few of them, such as
 *     SQLite, accepts other names for columns but does not hold the values to them.
 */
public record StandardTypes(Set<Integer> declared) {
  private static final int MICROSECOND_DIGITS = 6;

  static StandardTypes of(DatabaseMetaData metadata) throws SQLException {
    Set<Integer> declared = new HashSet<>();
    try (ResultSet types = metadata.getTypeInfo()) {
      while (types.next()) {
        declared.add(types.getInt("DATA_TYPE"));
      }
    }
    return new StandardTypes(declared);
  }

  /** For a database that has every type which it names. */
  public static StandardTypes strict() {
    return new StandardTypes(Set.of(Types.BIGINT));
  }

  private boolean isStrict() {
    return declared.contains(Types.BIGINT)
        || declared.contains(Types.DATE)
        || declared.contains(Types.TIMESTAMP);
  }

  List<StandardColumn> columns(ResultSetMetaData metadata) throws SQLException {
    List<StandardColumn> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      int code = metadata.getColumnType(i);
      String name = String.valueOf(metadata.getColumnTypeName(i)).toLowerCase(Locale.ROOT);
      Type type = type(code, name, metadata.getPrecision(i), metadata.getScale(i));
      columns.add(
          new StandardColumn(
              new Field(metadata.getColumnLabel(i), type),
              type == ScalarType.VARCHAR && name.matches("n?varchar.*|character varying")));
    }
    return columns;
  }

  /** The type for a JDBC type and the database's own name for it in lower case. */
  Type type(int code, String name, int precision, int scale) {
    if (!isStrict()) {
      return switch (code) {
        case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.BOOLEAN ->
            ScalarType.BIGINT;
        case Types.REAL, Types.FLOAT, Types.DOUBLE, Types.DECIMAL -> ScalarType.DOUBLE;
        case Types.BLOB, Types.BINARY, Types.VARBINARY -> ScalarType.BINARY;
        default -> ScalarType.VARCHAR;
      };
    }
    if (ValueReaders.intervalUnit(code, name) != null) {
      return ScalarType.INTERVAL;
    }
    return switch (name) {
      case "hugeint", "ubigint", "bigint unsigned" -> ScalarType.HUGEINT;
      case "uuid" -> ScalarType.UUID;
      case "json" -> ScalarType.JSON;
      case "timestamptz" -> ScalarType.TIMESTAMPTZ;
      case "timestamp_ns" -> ScalarType.TIMESTAMP_NS;
      case "timetz", "decfloat", "year" -> ScalarType.VARCHAR;
      default -> byCode(code, name, precision, scale);
    };
  }

  private static Type byCode(int code, String name, int precision, int scale) {
    boolean unsigned = name.contains("unsigned");
    boolean nanoseconds = scale > MICROSECOND_DIGITS;
    return switch (code) {
      case Types.BOOLEAN -> ScalarType.BOOLEAN;
      case Types.BIT -> precision <= 1 ? ScalarType.BOOLEAN : ScalarType.VARCHAR;
      case Types.TINYINT -> ScalarType.SMALLINT;
      case Types.SMALLINT -> unsigned ? ScalarType.INTEGER : ScalarType.SMALLINT;
      case Types.INTEGER -> unsigned ? ScalarType.BIGINT : ScalarType.INTEGER;
      case Types.BIGINT -> ScalarType.BIGINT;
      case Types.NUMERIC, Types.DECIMAL ->
          precision >= 1 && scale >= 0 && scale <= Math.min(precision, DecimalType.MAX_PRECISION)
              ? new DecimalType(Math.min(precision, DecimalType.MAX_PRECISION), scale)
              : ScalarType.VARCHAR;
      case Types.REAL -> ScalarType.REAL;
      case Types.FLOAT, Types.DOUBLE -> ScalarType.DOUBLE;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ScalarType.BINARY;
      case Types.DATE -> ScalarType.DATE;
      case Types.TIME -> nanoseconds ? ScalarType.TIME_NS : ScalarType.TIME;
      case Types.TIMESTAMP -> nanoseconds ? ScalarType.TIMESTAMP_NS : ScalarType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          nanoseconds ? ScalarType.TIMESTAMPTZ_NS : ScalarType.TIMESTAMPTZ;
      default -> ScalarType.VARCHAR;
    };
  }

  /** The columns of a result, in Tarn's types. */
  public List<Field> fields(ResultSetMetaData metadata) throws SQLException {
    return columns(metadata).stream().map(StandardColumn::field).toList();
  }
}
