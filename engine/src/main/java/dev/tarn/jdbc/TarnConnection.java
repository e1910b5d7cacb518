package dev.tarn.jdbc;

import dev.tarn.api.Command;
import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executor;

/** A session on an engine. */
public final class TarnConnection extends AutoCommitConnection {
  private final Engine engine;
  private final Session session;
  private volatile boolean closed;

  /** Connects to an engine, which closes with this connection. */
  public TarnConnection(Engine engine) {
    this.engine = engine;
    session = engine.newSession();
  }

  List<Command> parse(String sql) throws SQLException {
    return SqlErrors.call(() -> session.parse(sql));
  }

  void checkOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.of(SqlState.CONNECTION_CLOSED, "The connection is closed");
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new TarnStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return createStatement(type, concurrency, getHoldability());
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    checkOpen();
    return new TarnPreparedStatement(this, SqlErrors.call(() -> session.prepare(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    StatementOptions.refuseGeneratedKeys(generatedKeys);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return prepareStatement(sql, type, concurrency, getHoldability());
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    SqlErrors.requireSupported(type == ResultSet.TYPE_FORWARD_ONLY, "A scrollable result set");
    SqlErrors.requireSupported(
        concurrency == ResultSet.CONCUR_READ_ONLY, "An updatable result set");
  }

  @Override
  public boolean isValid(int timeoutSeconds) {
    return !closed;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void abort(Executor executor) {
    closed = true;
    executor.execute(this::close);
  }

  @Override
  public void close() {
    closed = true;
    engine.close();
  }
}
