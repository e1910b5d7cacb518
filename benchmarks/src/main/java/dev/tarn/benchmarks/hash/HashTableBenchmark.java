package dev.tarn.benchmarks.hash;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time for each row of a join or a grouping of tables in memory, on one thread. Each case has
 * keys that one kind of index takes.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class HashTableBenchmark {
  private static final int ROWS = 2_000_000;
  private static final String JOIN = "SELECT sum(small.n) FROM large JOIN small USING (k)";
  private static final String GROUP =
      "SELECT max(c) FROM (SELECT count(*) AS c FROM large GROUP BY k)";
  private static final String SCATTERED = "n * 7919 % 200003";
  private static final String SPARSE = SCATTERED + " * 1000003";
  private static final String TEXT = "'a key of some length ' || (" + SCATTERED + ")";

  /** A query, and the key of row {@code n}. The small table has a tenth of the rows. */
  public enum Index {
    JOIN_BITMAP(JOIN, SCATTERED),
    JOIN_HASH(JOIN, SPARSE),
    JOIN_TEXT(JOIN, TEXT),
    JOIN_SORTED(
        "SELECT sum(small.n) FROM large JOIN small ON large.k BETWEEN small.k AND small.k + 5",
        SPARSE),
    GROUP_ARRAY(GROUP, SCATTERED),
    GROUP_ASCENDING(GROUP, "n / 4"),
    GROUP_RUNS(GROUP, "n / 4 * 7919 % 200003 * 1000003"),
    GROUP_HASH(GROUP, SPARSE),
    GROUP_ALL_NEW(GROUP, "n * 7919 % 2000003 * 1000003"),
    GROUP_TEXT(GROUP, TEXT);

    private final String query;
    private final String key;

    Index(String query, String key) {
      this.query = query;
      this.key = key;
    }
  }

  @Param public Index index;

  private Engine engine;
  private Session session;

  @Setup
  public void fill() {
    engine = Engine.builder().threads(1).open();
    session = engine.newSession();
    create("large", ROWS);
    create("small", ROWS / 10);
  }

  private void create(String table, int rows) {
    session
        .execute(
            "CREATE TABLE %s AS SELECT n, %s AS k FROM range(%d) t(n)"
                .formatted(table, index.key, rows))
        .close();
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public boolean run() {
    try (Result result = session.execute(index.query)) {
      return result.next();
    }
  }

  @TearDown
  public void close() {
    engine.close();
  }
}
