package dev.tarn.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Map;
import java.util.function.Supplier;

/** A JDBC object that unwraps to itself, and to what a subclass adds. */
abstract class SelfWrapper implements Wrapper {
  /** How to get the object of each other class that this one wraps. */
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
