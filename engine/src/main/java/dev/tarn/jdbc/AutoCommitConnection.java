package dev.tarn.jdbc;

import dev.tarn.api.SqlState;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The parts of a connection that are fixed: each statement is its own transaction. */
abstract class AutoCommitConnection extends SelfWrapper implements Connection {
  @Override
  public boolean getAutoCommit() {
    return true;
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    SqlErrors.requireSupported(autoCommit, "Connection.setAutoCommit(false)");
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_NONE;
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    SqlErrors.requireSupported(level == TRANSACTION_NONE, "Connection.setTransactionIsolation");
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    SqlErrors.requireSupported(holdability == getHoldability(), "CLOSE_CURSORS_AT_COMMIT");
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  /** JDBC makes this a hint. */
  @Override
  public void setReadOnly(boolean readOnly) {}

  @Override
  public @Nullable String getCatalog() {
    return null;
  }

  /** JDBC asks a driver with no catalogs to ignore this. */
  @Override
  public void setCatalog(String catalog) {}

  @Override
  public @Nullable String getSchema() {
    return null;
  }

  /** JDBC asks a driver with no schemas to ignore this. */
  @Override
  public void setSchema(String schema) {}

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return Map.of();
  }

  @Override
  public int getNetworkTimeout() {
    return 0;
  }

  @Override
  public Properties getClientInfo() {
    return new Properties();
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  public void setClientInfo(String name, String value) throws SQLClientInfoException {
    throw noClientInfo();
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    throw noClientInfo();
  }

  private static SQLClientInfoException noClientInfo() {
    return new SQLClientInfoException(
        "Connection.setClientInfo is not supported", SqlState.NOT_SUPPORTED.code(), Map.of());
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareCall");
  }

  @Override
  public void commit() throws SQLException {
    throw SqlErrors.unsupported("Connection.commit");
  }

  @Override
  public void rollback() throws SQLException {
    throw SqlErrors.unsupported("Connection.rollback");
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    throw SqlErrors.unsupported("Connection.getMetaData");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareCall");
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    throw SqlErrors.unsupported("Connection.setTypeMap");
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw SqlErrors.unsupported("Connection.setSavepoint");
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    throw SqlErrors.unsupported("Connection.setSavepoint");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("Connection.rollback");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw SqlErrors.unsupported("Connection.releaseSavepoint");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareCall");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyIndexes) throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareStatement");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyNames) throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareStatement");
  }

  @Override
  public Clob createClob() throws SQLException {
    throw SqlErrors.unsupported("Connection.createClob");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw SqlErrors.unsupported("Connection.createBlob");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw SqlErrors.unsupported("Connection.createNClob");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw SqlErrors.unsupported("Connection.createSQLXML");
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    throw SqlErrors.unsupported("Connection.createArrayOf");
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    throw SqlErrors.unsupported("Connection.createStruct");
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    throw SqlErrors.unsupported("Connection.setNetworkTimeout");
  }
}
