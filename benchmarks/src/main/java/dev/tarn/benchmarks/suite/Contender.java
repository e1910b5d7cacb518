package dev.tarn.benchmarks.suite;

import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;

/** An engine, and the form in which it reads a suite's tables. */
public enum Contender {
  TARN,
  DUCKDB {
    @Override
    Connection open() throws SQLException {
      return DuckDb.connect();
    }
  };

  Connection open() throws SQLException {
    return DriverManager.getConnection("jdbc:tarn:");
  }

  /** Makes a table known under its name. */
  void register(Connection engine, String table, Path parquetFile) throws SQLException {
    Sql.createView(engine, table, parquetFile);
  }

  Connection connect(Suite suite, Path folder, int threads) throws SQLException {
    Connection engine = open();
    Sql.execute(engine, "SET threads = " + threads);
    for (String table : suite.tables()) {
      register(engine, table, Suite.file(folder, table));
    }
    return engine;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
