package dev.tarn.jdbc;

import dev.tarn.api.type.Type;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list value. */
record TarnArray(Type elementType, List<?> elements) implements Array {
  @Override
  public String getBaseTypeName() {
    return elementType.toString();
  }

  @Override
  public int getBaseType() {
    return JdbcTypes.describe(elementType).code();
  }

  /** An array of the class that {@code getObject} gives for the elements. */
  @Override
  public Object getArray() {
    Class<?> elementClass = JdbcTypes.describe(elementType).javaClass();
    var array =
        (@Nullable Object[]) java.lang.reflect.Array.newInstance(elementClass, elements.size());
    for (int i = 0; i < array.length; i++) {
      array[i] = JdbcTypes.toJdbc(elementType, elements.get(i));
    }
    return array;
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return Arrays.deepToString((Object[]) getArray());
  }

  @Override
  public Object getArray(Map<String, Class<?>> types) throws SQLException {
    throw SqlErrors.unsupported("Array.getArray with arguments");
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    throw SqlErrors.unsupported("Array.getArray with arguments");
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
    throw SqlErrors.unsupported("Array.getArray with arguments");
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types)
      throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }
}
