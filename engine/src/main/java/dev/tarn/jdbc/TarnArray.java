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
final class TarnArray implements Array {
  private final String typeName;
  private final int typeCode;
  private final @Nullable Object[] elements;

  TarnArray(String typeName, int typeCode, @Nullable Object[] elements) {
    this.typeName = typeName;
    this.typeCode = typeCode;
    this.elements = elements;
  }

  /** A result's list, as an array of the class that {@code getObject} gives for the elements. */
  static TarnArray of(Type elementType, List<?> values) {
    JdbcTypes.Description element = JdbcTypes.describe(elementType);
    var array =
        (@Nullable Object[])
            java.lang.reflect.Array.newInstance(element.javaClass(), values.size());
    for (int i = 0; i < array.length; i++) {
      array[i] = JdbcTypes.toJdbc(elementType, values.get(i));
    }
    return new TarnArray(elementType.toString(), element.code(), array);
  }

  @Override
  public String getBaseTypeName() {
    return typeName;
  }

  @Override
  public int getBaseType() {
    return typeCode;
  }

  @Override
  public Object getArray() {
    return elements.clone();
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return Arrays.deepToString(elements);
  }

  @Override
  public Object getArray(@Nullable Map<String, Class<?>> types) throws SQLException {
    SqlErrors.requireSupported(types == null || types.isEmpty(), "Array.getArray with a type map");
    return getArray();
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
