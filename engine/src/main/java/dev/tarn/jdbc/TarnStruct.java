package dev.tarn.jdbc;

import dev.tarn.api.type.StructType;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct value. */
record TarnStruct(StructType type, List<?> values) implements Struct {
  @Override
  public String getSQLTypeName() {
    return type.toString();
  }

  @Override
  public @Nullable Object[] getAttributes() {
    @Nullable Object[] attributes = new Object[values.size()];
    for (int i = 0; i < attributes.length; i++) {
      attributes[i] = JdbcTypes.toJdbc(type.fields().get(i).type(), values.get(i));
    }
    return attributes;
  }

  @Override
  public String toString() {
    return Arrays.deepToString(getAttributes());
  }

  @Override
  public @Nullable Object[] getAttributes(@Nullable Map<String, Class<?>> types)
      throws SQLException {
    SqlErrors.requireSupported(
        types == null || types.isEmpty(), "Struct.getAttributes with a type map");
    return getAttributes();
  }
}
