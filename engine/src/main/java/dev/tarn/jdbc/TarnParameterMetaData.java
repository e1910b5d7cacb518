package dev.tarn.jdbc;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/**
 * Describes the parameters of a prepared statement. A parameter that accepts any type is reported
 * as {@link Types#OTHER}.
 */
final class TarnParameterMetaData extends SelfWrapper implements ParameterMetaData {
  private final List<Type> types;

  TarnParameterMetaData(List<Type> types) {
    this.types = types;
  }

  private Type type(int parameter) throws SQLException {
    return types.get(SqlErrors.index(parameter, types.size(), "parameter"));
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int isNullable(int parameter) {
    return parameterNullable;
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return Number.class.isAssignableFrom(JdbcTypes.describe(type(parameter)).javaClass());
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return JdbcTypes.describe(type(parameter)).precision();
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return JdbcTypes.describe(type(parameter)).scale();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return type(parameter) == ScalarType.NULL
        ? Types.OTHER
        : JdbcTypes.describe(type(parameter)).code();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return type(parameter).toString();
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return JdbcTypes.describe(type(parameter)).javaClass().getName();
  }

  @Override
  public int getParameterMode(int parameter) {
    return parameterModeIn;
  }
}
