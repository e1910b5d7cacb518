package dev.tarn.engine.sqlfile;

import dev.tarn.engine.Mode;
import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs a test file once on DuckDB, and on Tarn in every {@link Mode}. */
final class SqlFile {
  private static final int SHOWN_CHARACTERS = 160;

  private SqlFile() {}

  /**
   * Describes each statement that goes wrong, with the first mode in which it does.
   *
   * @param folder an empty folder, which {@code ${dir}} in the text stands for
   */
  static List<String> faults(String text, Path folder) throws SQLException {
    Map<Integer, String> faults = new TreeMap<>();
    List<Expectation> expectations = new ArrayList<>();
    try (Connection duckDb = DuckDb.connect()) {
      for (Step step : Step.parse(text.replace("${dir}", folder.toString()))) {
        try {
          expectations.add(Expectation.of(step, duckDb, folder));
        } catch (SQLException e) {
          faults.put(step.line(), describe(step, "DuckDB", e.getMessage()));
        }
      }
    }
    for (Mode mode : Mode.values()) {
      try (TestEngine tarn = mode.open()) {
        for (Expectation expectation : expectations) {
          Step step = expectation.step();
          if (step.runsIn(mode)) {
            expectation
                .check(tarn.connection())
                .ifPresent(
                    fault -> faults.putIfAbsent(step.line(), describe(step, mode.name(), fault)));
          }
        }
      }
    }
    return List.copyOf(faults.values());
  }

  private static String describe(Step step, String where, String fault) {
    String sql = step.sql().replaceAll("\\s+", " ");
    return "line %d (%s): %s\n    %s"
        .formatted(
            step.line(), where, sql.substring(0, Math.min(sql.length(), SHOWN_CHARACTERS)), fault);
  }
}
