package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Command;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.Sql;
import dev.tarn.tpch.TpchData;
import dev.tarn.tpch.TpchQueries;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Many threads run mixed queries under a tight limit and cancel some, for {@code soak.seconds}. */
@EnabledIfSystemProperty(named = "soak.seconds", matches = "\\d+")
class SoakTest {
  private static final int THREADS = 32;
  private static final double SCALE = 0.01;
  private static final long LIMIT = 96_000_000;
  private static final int SAMPLES = 10;
  private static final long MOST_HEAP_GROWTH = 32_000_000;
  private static final String SHORT = "SELECT count(*) FROM nation WHERE n_regionkey = 1";

  @TempDir Path folder;

  private final Map<String, List<List<Object>>> answers = new LinkedHashMap<>();
  private final LongAdder finished = new LongAdder();
  private final LongAdder spilled = new LongAdder();
  private final Queue<Long> stopNanos = new ConcurrentLinkedQueue<>();
  private final Queue<Long> shortNanos = new ConcurrentLinkedQueue<>();
  private volatile boolean over;

  @Test
  void answersStayRightAndMemoryStaysFlat() throws Exception {
    Duration length = Duration.ofSeconds(Long.getLong("soak.seconds"));
    TpchData.generate(SCALE, folder);
    findAnswers();
    try (TestEngine tarn = open(LIMIT);
        ExecutorService threads = Executors.newCachedThreadPool()) {
      List<? extends Future<?>> users =
          IntStream.range(0, THREADS)
              .mapToObj(seed -> threads.submit(() -> use(tarn, new Random(seed))))
              .toList();
      long[] heap = new long[SAMPLES];
      try {
        for (int sample = 0;
            sample < SAMPLES && users.stream().noneMatch(Future::isDone);
            sample++) {
          Thread.sleep(length.dividedBy(SAMPLES));
          heap[sample] = liveHeap();
          System.out.printf(
              "heap %d MB, pool %d MB, %s%n",
              heap[sample] / 1_000_000, tarn.pool().reserved() / 1_000_000, resident());
          assertThat(tarn.pool().used()).isLessThanOrEqualTo(LIMIT);
          assertThat(tarn.pool().reserved()).isLessThan(LIMIT + (LIMIT / 8));
        }
      } finally {
        over = true;
      }
      for (Future<?> user : users) {
        user.get();
      }
      System.out.printf(
          "%s right answers, %s with spilling%nstopping: %s%nshort queries: %s%n",
          finished, spilled, percentiles(stopNanos), percentiles(shortNanos));
      assertThat(spilled.sum()).isPositive();
      assertThat(tarn.memoryInUse()).isZero();
      assertThat(tarn.pool().spillSpace().used()).isZero();
      assertThat(Arrays.stream(heap, SAMPLES / 2, SAMPLES).min().orElseThrow())
          .isLessThan(Arrays.stream(heap, 0, SAMPLES / 2).max().orElseThrow() + MOST_HEAP_GROWTH);
    }
  }

  private TestEngine open(long limit) throws SQLException {
    TestEngine tarn =
        new TestEngine(
            Map.of(
                "memory_limit",
                limit / 1_000_000 + "MB",
                "threads",
                "2",
                "temp_directory",
                folder.toString()));
    tarn.rows(Workloads.view(100_000));
    for (String table : TpchData.TABLES) {
      Sql.createView(tarn.connection(), table, TpchData.file(folder, table));
    }
    return tarn;
  }

  /** Other tests compare these queries, or their kinds, with DuckDB. */
  private void findAnswers() throws SQLException {
    List<String> queries = new ArrayList<>(Workloads.all().values());
    IntStream.rangeClosed(1, TpchQueries.COUNT)
        .forEach(number -> queries.add(TpchQueries.text(number, SCALE)));
    queries.add("SELECT * FROM lineitem WHERE l_quantity < 10");
    queries.add(SHORT);
    try (TestEngine ample = open(2_000_000_000)) {
      for (String query : queries) {
        answers.put(query, rows(ample.session().execute(query)));
      }
    }
  }

  private Void use(TestEngine tarn, Random random) throws Exception {
    List<String> queries = List.copyOf(answers.keySet());
    while (!over) {
      String query = random.nextInt(5) == 0 ? SHORT : queries.get(random.nextInt(queries.size()));
      try (Session session = tarn.engine().newSession()) {
        run(session.prepare(query), query, random.nextInt(4) == 0 ? random.nextInt(500) : -1);
      }
    }
    return null;
  }

  private void run(Command command, String query, int cancelAfterMillis) {
    AtomicLong cancelledAt = new AtomicLong();
    if (cancelAfterMillis >= 0) {
      CompletableFuture.delayedExecutor(cancelAfterMillis, TimeUnit.MILLISECONDS)
          .execute(
              () -> {
                cancelledAt.set(System.nanoTime());
                command.cancel();
              });
    }
    long start = System.nanoTime();
    try (Result result = command.execute()) {
      assertThat(rows(result)).as(query).isEqualTo(answers.get(query));
      finished.increment();
      spilled.add(Long.signum(result.progress().spilledBytes()));
      if (query.equals(SHORT)) {
        shortNanos.add(System.nanoTime() - start);
      }
    } catch (TarnException e) {
      if (e.state() != SqlState.QUERY_CANCELLED || cancelledAt.get() == 0) {
        throw new AssertionError(query, e);
      }
      stopNanos.add(System.nanoTime() - cancelledAt.get());
    }
  }

  /** The last digits of a sum of doubles depend on the order in which workers add them. */
  private static List<List<Object>> rows(Result result) {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      rows.add(
          IntStream.range(0, result.columns().size())
              .mapToObj(result::get)
              .map(value -> value instanceof Double number ? (Object) number.floatValue() : value)
              .toList());
    }
    return rows;
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static String resident() throws IOException {
    Path status = Path.of("/proc/self/status");
    return Files.exists(status)
        ? Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmRSS"))
            .collect(Collectors.joining())
            .replaceAll("\\s+", " ")
        : "";
  }

  private static String percentiles(Collection<Long> nanos) {
    long[] millis = nanos.stream().mapToLong(time -> time / 1_000_000).sorted().toArray();
    return millis.length == 0
        ? "none"
        : "%d, median %d ms, 99%% within %d ms"
            .formatted(millis.length, millis[millis.length / 2], millis[millis.length * 99 / 100]);
  }
}
