package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Result;
import dev.tarn.api.UserFunction;
import dev.tarn.engine.TestEngine;
import dev.tarn.runtime.memory.Faults;
import dev.tarn.testkit.Sql;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that succeeds on one core also succeeds on many, under the same memory limit. */
class ManyCoresTest {
  /** Each worker needs about 20 MB for one batch, none of which can be spilled. */
  private static final String WIDE_ROWS =
      "SELECT x, length(repeat(x::VARCHAR, 700)) AS n FROM range(1000000, 1400000) r(x) WHERE x % 40000 < 5000";

  @TempDir Path folder;

  @Test
  void filesAreReadAndWrittenInLittleMemory() {
    compareWithOneCore(160_000, 10_000, List.of("48MiB"), List.of(64), fileStatements());
  }

  @Tag("slow")
  @Test
  void everyOperatorSpillsOnManyCores() {
    Map<String, String> statements = fileStatements();
    statements.putAll(Workloads.all());
    compareWithOneCore(1_500_000, 60_000, List.of("48MiB", "128MiB"), List.of(16, 64), statements);
  }

  private Map<String, String> fileStatements() {
    Map<String, String> all = new LinkedHashMap<>();
    String check = "; SELECT count(*), sum(k), max(text) FROM ";
    all.put("distinct rows", "SELECT count(*), sum(k) FROM (SELECT DISTINCT * FROM t) d");
    all.put("copy", "COPY t TO '${out}.parquet'" + check + "'${out}.parquet'");
    all.put(
        "partitioned copy",
        "COPY (SELECT *, small % 12 AS p FROM t) TO '${out}' (FORMAT parquet, PARTITION_BY (p))"
            + check
            + "'${out}/*/*.parquet'");
    return all;
  }

  private void compareWithOneCore(
      int rows,
      int groupRows,
      List<String> limits,
      List<Integer> processorCounts,
      Map<String, String> statements) {
    String file = Sql.literal(folder.resolve("t.parquet"));
    Map<String, List<String>> expected = new LinkedHashMap<>();
    try (TestEngine ample = new TestEngine()) {
      ample.rows(Workloads.view(rows));
      ample.rows("COPY t TO %s (ROW_GROUP_SIZE %d)".formatted(file, groupRows));
      statements.forEach((name, sql) -> expected.put(name, ample.rows(withOutput(sql, name))));
    }
    for (String limit : limits) {
      for (int processors : processorCounts) {
        try (TestEngine tarn = TestEngine.onProcessors(processors, Map.of("memory_limit", limit))) {
          tarn.rows("CREATE VIEW t AS FROM " + file);
          statements.forEach(
              (name, sql) ->
                  assertThat(tarn.rows(withOutput(sql, name + limit + processors)))
                      .as("%s in %s on %d processors", name, limit, processors)
                      .isEqualTo(expected.get(name)));
        }
      }
    }
  }

  private String withOutput(String sql, String name) {
    return sql.replace("${out}", folder.resolve(name).toString());
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 64})
  void aResultOfLargeBatchesUsesFewWorkers(int processors) {
    try (TestEngine tarn = TestEngine.onProcessors(processors, Map.of("memory_limit", "60MB"));
        Result result = tarn.session().execute(WIDE_ROWS)) {
      long total = 0;
      while (result.next()) {
        total += ((Number) result.get(1)).longValue();
      }
      assertThat(total).isEqualTo(50_000L * 4900);
    }
  }

  @Test
  void withAmpleMemoryAllWorkersStartAtOnce() {
    try (TestEngine tarn = TestEngine.onProcessors(16, Map.of("memory_limit", "4GB"))) {
      registerMeet(tarn, 16);
      assertThat(tarn.rows("SELECT max(meet(x)) FROM range(4000000) r(x) WHERE x % 1000 = 0"))
          .containsExactly("3999000");
    }
  }

  /** One allocation is refused once two workers are running, so only a retry can succeed. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(DISTINCT meet(x)) FROM range(400000) r(x)",
        "CREATE TABLE c AS SELECT meet(x) AS y FROM range(400000) r(x); SELECT count(*) FROM c",
        "CREATE TABLE c (y bigint); INSERT INTO c SELECT meet(x) FROM range(400000) r(x); SELECT count(*) FROM c",
        "COPY (SELECT meet(x) AS y FROM range(400000) r(x)) TO '${out}.parquet'; SELECT count(*) FROM '${out}.parquet'",
        "COPY (SELECT meet(x) AS y, x % 3 AS p FROM range(400000) r(x)) TO '${out}' (FORMAT parquet, PARTITION_BY (p)); SELECT count(*) FROM '${out}/*/*.parquet'"
      })
  void aStatementThatRunsOutOfMemoryIsRepeatedOnOneWorker(String sql) {
    try (TestEngine tarn = TestEngine.onProcessors(2, Map.of())) {
      CountDownLatch absent = registerMeet(tarn, 2);
      AtomicBoolean refused = new AtomicBoolean();
      tarn.pool()
          .setFaults(
              new Faults() {
                @Override
                public boolean refusesAllocation() {
                  return absent.getCount() == 0 && refused.compareAndSet(false, true);
                }
              });
      assertThat(tarn.rows(withOutput(sql, "out"))).containsExactly("400000");
      assertThat(refused).isTrue();
    }
  }

  /** Adds {@code meet(x)}, which returns its argument once so many workers have called it. */
  private static CountDownLatch registerMeet(TestEngine tarn, int workers) {
    CountDownLatch absent = new CountDownLatch(workers);
    tarn.engine()
        .register(
            UserFunction.scalar(
                "meet",
                long.class,
                long.class,
                x -> {
                  if (absent.getCount() > 0) {
                    absent.countDown();
                    Running.await(() -> absent.getCount() == 0);
                  }
                  return x;
                }));
    return absent;
  }
}
