package dev.tarn.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The engine whose answers and times Tarn's are compared with. */
public final class DuckDb {
  private DuckDb() {}

  /** A new, empty database that follows PostgreSQL's rules where Tarn does, and stays offline. */
  public static Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          SET autoinstall_known_extensions = false;
          SET autoload_known_extensions = false;
          SET TimeZone = 'UTC';
          SET integer_division = true;
          SET default_null_order = 'NULLS_LAST_ON_ASC_FIRST_ON_DESC';
          SET parquet_metadata_cache = true;
          """);
    }
    return connection;
  }
}
