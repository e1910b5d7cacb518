package dev.tarn.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The options of a statement, most of which have one possible value. */
abstract class StatementOptions extends SelfWrapper implements Statement {
  private int timeoutSeconds;
  private long maxRows;
  private int fetchSize;
  private boolean closeOnCompletion;

  abstract void checkOpen() throws SQLException;

  static void refuseGeneratedKeys(int generatedKeys) throws SQLException {
    SqlErrors.requireSupported(generatedKeys == NO_GENERATED_KEYS, "RETURN_GENERATED_KEYS");
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();

    timeoutSeconds = SqlErrors.notNegative(seconds, "A time-out");
  }

  @Override
  public int getMaxRows() {
    return Math.clamp(maxRows, 0, Integer.MAX_VALUE);
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();

    SqlErrors.notNegative(Long.signum(rows), "The most rows");
    maxRows = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  /** A hint that changes nothing, since results always stream. */
  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();

    fetchSize = SqlErrors.notNegative(rows, "A fetch size");
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();

    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    SqlErrors.requireSupported(bytes == 0, "Statement.setMaxFieldSize");
  }

  @Override
  public void setEscapeProcessing(boolean enable) {}

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    SqlErrors.requireSupported(direction == ResultSet.FETCH_FORWARD, "Fetching backwards");
  }

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean isPoolable() {
    return false;
  }

  /** JDBC makes this a hint. */
  @Override
  public void setPoolable(boolean poolable) {}

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public void setCursorName(String name) throws SQLException {
    throw SqlErrors.unsupported("Statement.setCursorName");
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    throw SqlErrors.unsupported("Statement.getGeneratedKeys");
  }

  @Override
  public int executeUpdate(String sql, int[] keyIndexes) throws SQLException {
    throw SqlErrors.unsupported("Statement.executeUpdate");
  }

  @Override
  public int executeUpdate(String sql, String[] keyNames) throws SQLException {
    throw SqlErrors.unsupported("Statement.executeUpdate");
  }

  @Override
  public boolean execute(String sql, int[] keyIndexes) throws SQLException {
    throw SqlErrors.unsupported("Statement.execute");
  }

  @Override
  public boolean execute(String sql, String[] keyNames) throws SQLException {
    throw SqlErrors.unsupported("Statement.execute");
  }
}
