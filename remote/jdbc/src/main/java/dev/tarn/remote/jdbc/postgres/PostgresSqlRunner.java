package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.remote.jdbc.RemoteConnection;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs Tarn's own SQL on a connection to PostgreSQL. */
record PostgresSqlRunner(RemoteConnection remote) {
  /** Reads the current row. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A zone as a value of the setting TimeZone, in which an offset counts westwards. */
  static String zoneSetting(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return PostgresDialect.string(zone.getId());
    }
    return offset.equals(ZoneOffset.UTC)
        ? "'UTC'"
        : "'<%s>%s'".formatted(offset, ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()));
  }

  /** Runs statements that return no rows, in one round trip. */
  static void execute(RemoteConnection remote, Connection connection, String sql)
      throws SQLException {
    try (Statement statement = remote.statement(connection)) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  void execute(String sql) {
    remote.use(connection -> execute(remote, connection, sql));
  }

  /** The rows of a query in which each question mark is a parameter. */
  <T> List<T> rows(String sql, RowReader<T> reader, Object... parameters) {
    return remote.get(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            remote.onCancel(statement::cancel);
            for (int i = 0; i < parameters.length; i++) {
              statement.setObject(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
              while (result.next()) {
                rows.add(reader.read(result));
              }
            }
            return rows;
          }
        });
  }

  /**
   * The result of some work, or none if the server refuses it. A cancel or a lost connection is
   * still an error.
   */
  static <T> Optional<T> unlessRefused(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (TarnException failure) {
      if (failure.state() == SqlState.QUERY_CANCELLED
          || failure.state() == SqlState.CONNECTION_LOST
          || !(failure.getCause() instanceof SQLException)) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  /** Runs statements, and says whether the server accepted them. */
  boolean attempt(String sql) {
    return unlessRefused(
            () -> {
              execute(sql);
              return true;
            })
        .isPresent();
  }
}
