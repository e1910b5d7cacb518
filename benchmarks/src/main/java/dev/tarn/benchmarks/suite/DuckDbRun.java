package dev.tarn.benchmarks.suite;

import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;

/** Runs a query of {@link SpillRace} once on DuckDB, and prints its row as {@code ./tarn} would. */
public final class DuckDbRun {
  private DuckDbRun() {}

  /** Takes a memory limit, the file of lineitem and the query. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Files.createTempDirectory("spill");
    try (Connection engine = Contender.DUCKDB.open();
        Statement statement = engine.createStatement()) {
      statement.execute("SET memory_limit = " + Sql.literal(arguments[0]));
      statement.execute("SET temp_directory = " + Sql.literal(folder));
      Sql.createView(engine, "lineitem", Path.of(arguments[1]));
      try (ResultSet row = statement.executeQuery(arguments[2])) {
        StringJoiner values = new StringJoiner(",");
        while (row.next()) {
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(row.getString(column));
          }
        }
        System.out.println(values);
      }
    } finally {
      Files.deleteIfExists(folder);
    }
  }
}
