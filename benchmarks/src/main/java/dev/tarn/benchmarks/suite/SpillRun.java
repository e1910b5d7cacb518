package dev.tarn.benchmarks.suite;

import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Runs a query of {@link SpillRace} once, and prints its seconds, the peak megabytes and its row.
 */
public final class SpillRun {
  private SpillRun() {}

  /** Takes a {@link Contender}, a memory limit, the file of lineitem and the query. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Contender contender = Contender.valueOf(arguments[0]);
    Path folder = Files.createTempDirectory("spill");
    try (Connection engine = contender.open();
        Statement statement = engine.createStatement()) {
      statement.execute("SET memory_limit = '" + arguments[1] + "'");
      statement.execute("SET temp_directory = " + Sql.literal(folder));
      contender.register(engine, "lineitem", Path.of(arguments[2]));
      long start = System.nanoTime();
      List<String> values = new ArrayList<>();
      try (ResultSet row = statement.executeQuery(arguments[3])) {
        while (row.next()) {
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(row.getString(column));
          }
        }
      }
      System.out.printf(
          Locale.ROOT,
          "%.2f%n%s%n%s%n",
          (System.nanoTime() - start) / 1e9,
          peakMegabytes(),
          values);
    } finally {
      Files.deleteIfExists(folder);
    }
  }

  /** Only Linux tells the most that a process has had resident. */
  private static String peakMegabytes() throws IOException {
    Path status = Path.of("/proc/self/status");
    return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .map(
                line ->
                    Long.toString(Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000))
            .findFirst()
            .orElse("unknown");
  }
}
