package dev.tarn.benchmarks.suite;

import dev.tarn.storage.Formats;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A query for one key in a table of 10,000 files, planning included. Only their bounds tell which
 * one has it.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class ManyFilesBenchmark {
  private static final int FILES = 10_000;
  private static final int ROWS_IN_FILE = 100;

  @Param({"ICEBERG", "DELTA"})
  public String format;

  private String sql;
  private Connection engine;

  @Setup
  public void write() throws IOException, SQLException {
    engine = DriverManager.getConnection("jdbc:tarn:");
    Path table =
        LakeTables.write(
            "many-files-" + format,
            folder ->
                Sql.execute(
                    engine,
                    "CREATE TABLE many USING %s LOCATION %s PARTITIONED BY (part) AS SELECT range AS id, range %% 97 AS amount, range / %d AS part FROM range(%d)"
                        .formatted(
                            format,
                            Sql.literal(folder.resolve("table")),
                            ROWS_IN_FILE,
                            FILES * ROWS_IN_FILE)));
    sql =
        "SELECT sum(amount) FROM %s(%s) WHERE id = 543210"
            .formatted(Formats.named(format).function(), Sql.literal(table));
  }

  /** The engine has seen this snapshot before. */
  @Benchmark
  public long unchangedTable() throws SQLException {
    return query(engine);
  }

  /** The manifests or the log must be read, as after a commit. */
  @Benchmark
  public long newEngine() throws SQLException {
    try (Connection fresh = DriverManager.getConnection("jdbc:tarn:")) {
      return query(fresh);
    }
  }

  private long query(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }

  @TearDown
  public void close() throws SQLException {
    engine.close();
  }
}
