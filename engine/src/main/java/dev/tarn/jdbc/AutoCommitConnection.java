package dev.tarn.jdbc;

import dev.tarn.api.Command;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.sql.Types;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a connection that need no session. Each statement is its own transaction. Turning
 * auto-commit off is still allowed, because tools do that to read. In that mode, statements that
 * would need a rollback are refused.
 */
abstract class AutoCommitConnection extends SelfWrapper implements Connection {
  private final Properties clientInfo = new Properties();
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;

  abstract void checkOpen() throws SQLException;

  /** Refuses a statement that the connection's modes rule out. */
  final void checkAllowed(Command command) {
    if (readOnly && !command.isReadOnly()) {
      throw new TarnException(SqlState.READ_ONLY, "The connection is read-only");
    }
    if (!autoCommit && !command.isReadOnly()) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          "Tarn has no transactions, so a statement that changes something needs auto-commit");
    }
  }

  @Override
  public boolean getAutoCommit() {
    return autoCommit;
  }

  @Override
  public void setAutoCommit(boolean enabled) throws SQLException {
    checkOpen();

    autoCommit = enabled;
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_NONE;
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();

    SqlErrors.requireSupported(
        level <= TRANSACTION_READ_COMMITTED, "Isolation beyond READ COMMITTED");
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    checkOpen();

    SqlErrors.requireSupported(holdability == getHoldability(), "CLOSE_CURSORS_AT_COMMIT");
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public void setReadOnly(boolean enabled) throws SQLException {
    checkOpen();

    readOnly = enabled;
  }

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
    return (Properties) clientInfo.clone();
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return clientInfo.getProperty(name);
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {
    clientInfo.compute(name, (_, _) -> value);
  }

  @Override
  public void setClientInfo(Properties properties) {
    clientInfo.clear();
    clientInfo.putAll(properties);
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported("Connection.prepareCall");
  }

  @Override
  public void commit() throws SQLException {
    checkOpen();
  }

  @Override
  public void rollback() throws SQLException {
    checkOpen();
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
  public Array createArrayOf(String typeName, Object[] elements) {
    return new TarnArray(typeName, Types.OTHER, elements.clone());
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
