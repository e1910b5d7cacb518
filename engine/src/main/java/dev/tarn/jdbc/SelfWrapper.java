package dev.tarn.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. */
abstract class SelfWrapper implements Wrapper {
  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    SqlErrors.requireSupported(isWrapperFor(type), "Unwrapping to " + type.getName());
    return type.cast(this);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
