package dev.tarn.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The base of the JDBC objects. Each can be unwrapped to itself, and to the objects that its class
 * lists in {@link #wrapped}.
 */
abstract class SelfWrapper implements Wrapper {
  /** Returns a supplier for each other class to which this object can be unwrapped. */
  Map<Class<?>, Supplier<Object>> wrapped() {
    return Map.of();
  }

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    Supplier<Object> other = wrapped().get(type);
    if (other == null) {
      throw SqlErrors.unsupported("Unwrapping to " + type.getName());
    }
    return type.cast(SqlErrors.call(other));
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this) || wrapped().containsKey(type);
  }
}
