package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Result;
import dev.tarn.api.memory.Allocator;
import dev.tarn.engine.TestEngine;
import dev.tarn.runtime.memory.Faults;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A result that is not being read gives its memory back, and can still be read to its end. */
class StalledResultTest {
  private static final int ROWS = 300_000;
  private static final long LIMIT = 256 << 20;

  @TempDir static Path folder;

  @BeforeAll
  static void writeFile() {
    try (TestEngine tarn = new TestEngine()) {
      tarn.rows(
          """
          COPY (SELECT id, repeat(id || ' ', 12) AS text, CASE WHEN id %% 7 > 0 THEN [{'n': id, 's': 'a long text in a list ' || id}] END AS nested
            FROM range(%d) r(id)) TO %s (ROW_GROUP_SIZE 30000)"""
              .formatted(ROWS, Sql.literal(folder.resolve("t.parquet"))));
    }
  }

  private static TestEngine open(int processors) {
    TestEngine tarn = TestEngine.onProcessors(processors, Map.of("memory_limit", "256MiB"));
    tarn.rows("CREATE VIEW t AS FROM " + Sql.literal(folder.resolve("t.parquet")));
    return tarn;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "2; SELECT * FROM t",
        "16; SELECT * FROM t",
        "64; SELECT id, lower(text), nested FROM t WHERE id + length(text) > 0 LIMIT 9000000",
        "16; SELECT t.* FROM t JOIN range(1000) r(x) ON id % 1000 = x"
      })
  void aStalledScanFreesItsWorkersBuffers(int processors, String query) {
    try (TestEngine tarn = open(processors);
        Result result = tarn.session().execute(query)) {
      assertRows(result, 0, 10);
      shrinkResults(tarn, 3 << 20);
      assertRows(result, 10, 50_000);
      shrinkResults(tarn, 3 << 20);
      assertRows(result, 50_000, ROWS);
      assertThat(result.next()).isFalse();
      assertThat(result.progress().spilledBytes()).isPositive();
      assertThat(tarn.pool().spillSpace().openFiles()).isZero();
    }
  }

  @Test
  void aStalledRemoteScanDropsWhatItHasFetchedAhead() throws IOException, SQLException {
    try (FileServer server = new FileServer(folder, 200_000);
        TestEngine tarn = open(16);
        Result result = tarn.session().execute("FROM " + server.table())) {
      shrinkResults(tarn, 2 << 20);
      long rows = 0;
      while (result.next() && result.get(0).equals(rows)) {
        rows++;
      }
      assertThat(rows).isEqualTo(200_000);
    }
  }

  /** Makes memory short until the open results hold at most {@code bytes}. */
  private static void shrinkResults(TestEngine tarn, long bytes) {
    try (Allocator other = tarn.pool().newAllocator("Another query")) {
      other.allocate(LIMIT / 2);
      Running.await(
          () -> {
            tarn.pool().reclaimFromStalledQueries();
            return tarn.pool().spillSpace().used() > 0 && tarn.memoryInUse() - other.used() < bytes;
          });
    }
  }

  @Test
  void aBlockedRequestGetsTheMemoryOfStalledScansAndSorts() {
    try (TestEngine tarn = open(16)) {
      List<Result> results = new ArrayList<>();
      for (String query : List.of("FROM t", "FROM t ORDER BY id", "FROM t")) {
        results.add(tarn.engine().newSession().execute(query));
      }
      try (Allocator other = tarn.pool().newAllocator("Another query")) {
        for (long bytes = 0; bytes < LIMIT - (32 << 20); bytes += 8 << 20) {
          other.allocate(8 << 20);
        }
      }
      results.forEach(result -> assertRows(result, 0, ROWS));
    }
  }

  @Test
  void aResultThatCannotBeSpooledStaysInMemory() {
    try (TestEngine tarn = open(16);
        Result result = tarn.session().execute("FROM t")) {
      AtomicBoolean tried = new AtomicBoolean();
      tarn.pool()
          .setFaults(
              new Faults() {
                @Override
                public void beforeFileAccess() throws IOException {
                  tried.set(true);
                  throw new IOException("No space left on device");
                }
              });
      try (Allocator other = tarn.pool().newAllocator("Another query")) {
        other.allocate(LIMIT / 2);
        Running.await(tried::get);
      }
      assertRows(result, 0, ROWS);
    }
  }

  @Test
  void closingASpooledResultDeletesItsFile() {
    try (TestEngine tarn = open(16)) {
      try (Result _ = tarn.session().execute("FROM t")) {
        shrinkResults(tarn, 3 << 20);
      }
      assertThat(tarn.memoryInUse()).isZero();
      assertThat(tarn.pool().spillSpace().used()).isZero();
    }
  }

  /** Checks the order of all rows, and the other values of a sample. */
  private static void assertRows(Result result, long from, long to) {
    for (long id = from; id < to; id++) {
      if (!result.next() || !result.get(0).equals(id)) {
        throw new AssertionError("The row " + id + " is missing");
      }
      if (id % 97 == 0) {
        assertThat(result.text(1)).isEqualTo((id + " ").repeat(12));
        assertThat(String.valueOf(result.text(2)))
            .contains(id % 7 > 0 ? "a long text in a list " + id : "null");
      }
    }
  }
}
