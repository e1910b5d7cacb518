package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.UserFunction;
import dev.tarn.engine.TestEngine;
import dev.tarn.runtime.memory.Faults;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many queries on one engine. */
@ParameterizedClass(name = "{0} processors")
@ValueSource(ints = {2, 16, 64})
class SharingTest {
  /** Holds about 8 MB in each batch, none of which can be spilled. */
  private static final String WIDE_BATCHES =
      "SELECT sum(length(repeat(x::VARCHAR, 400))) FROM range(10000, 60000) r(x)";

  @Parameter int cores;

  private TestEngine open(Map<String, String> settings) {
    return TestEngine.onProcessors(cores, settings);
  }

  @Test
  void endlessQueriesOnAllCoresDoNotStarveAShortOne() {
    try (TestEngine tarn = open(Map.of())) {
      String crossJoin =
          "SELECT count(*) FROM range(1000000) a(x), range(1000000) b(y) WHERE x + y = -1";
      List<Running> endless = Stream.generate(() -> new Running(tarn, crossJoin)).limit(2).toList();
      endless.forEach(query -> query.until(progress -> progress.rowsRead() > 1_000_000));
      assertThat(tarn.rows("SELECT count(DISTINCT x) FROM range(1000) r(x)"))
          .containsExactly("1000");
      endless.forEach(Running::cancel);
    }
  }

  @Test
  void functionsThatBlockOnAllCoresDoNotStarveAShortQuery() {
    try (TestEngine tarn = open(Map.of("threads", "1"))) {
      AtomicInteger blocked = new AtomicInteger();
      tarn.engine()
          .register(
              UserFunction.scalar(
                  "block",
                  long.class,
                  long.class,
                  x -> {
                    blocked.incrementAndGet();
                    while (!Thread.currentThread().isInterrupted()) {
                      LockSupport.park();
                    }
                    return x;
                  }));
      List<Running> stuck =
          Stream.generate(() -> new Running(tarn, "SELECT block(x) FROM range(2) r(x)"))
              .limit(cores)
              .toList();
      Running.await(() -> blocked.get() == cores);
      assertThat(tarn.rows("SELECT count(*) FROM range(1000)")).containsExactly("1000");
      stuck.forEach(Running::cancel);
    }
  }

  @Test
  void functionsOnAllCoresMayRunStatements() throws Exception {
    try (TestEngine tarn = open(Map.of("threads", "1"));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Phaser onAllCores = new Phaser(cores);
      tarn.engine()
          .register(
              UserFunction.scalar(
                  "counted",
                  long.class,
                  String.class,
                  x -> {
                    onAllCores.arriveAndAwaitAdvance();
                    return tarn.rows("SELECT count(*) FROM range(" + x + ")").getFirst();
                  }));
      Callable<List<String>> query = () -> tarn.rows("SELECT counted(x) FROM range(7, 8) r(x)");
      for (Future<List<String>> rows : threads.invokeAll(Collections.nCopies(cores, query))) {
        assertThat(rows.get()).containsExactly("7");
      }
    }
  }

  @Test
  void slowReadersHoldBackOnlyThemselves() {
    try (TestEngine tarn = open(Map.of("memory_limit", "40MB"))) {
      String sort = "SELECT x FROM range(300000) r(x) ORDER BY x DESC";
      List<Result> unread = Stream.generate(() -> tarn.session().execute(sort)).limit(6).toList();
      assertThat(tarn.rows("SELECT count(DISTINCT x * 7919) FROM range(300000) r(x)"))
          .containsExactly("300000");
      for (Result result : unread) {
        assertThat(result.next()).isTrue();
        assertThat(result.get(0)).isEqualTo(299_999L);
      }
    }
  }

  @Test
  void queriesThatCannotSpillTakeTurnsAndOneThatCannotFitFailsAlone() throws Exception {
    try (TestEngine tarn = open(Map.of("memory_limit", "24MB"));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      List<String> expected = tarn.rows(WIDE_BATCHES);
      Running tooLarge = new Running(tarn, WIDE_BATCHES.replace("400", "4000"));
      for (Future<List<String>> rows :
          threads.invokeAll(
              Collections.<Callable<List<String>>>nCopies(8, () -> tarn.rows(WIDE_BATCHES)))) {
        assertThat(rows.get()).isEqualTo(expected);
      }
      tooLarge.assertFails(SqlState.OUT_OF_MEMORY);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aQueryDoesNotWaitForItselfWhenItsTableIsFull(int threads) {
    try (TestEngine tarn = open(Map.of("memory_limit", "32MB", "threads", "" + threads))) {
      tarn.rows("CREATE TABLE a AS FROM range(1000000); CREATE TABLE b (x double)");
      new Running(tarn, "INSERT INTO b FROM range(9000000)").assertFails(SqlState.OUT_OF_MEMORY);
      assertThat(tarn.rows("SELECT count(*) FROM b")).containsExactly("0");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aQueryUsesNoMoreWorkersThanItsSetting(int threads) {
    try (TestEngine tarn = open(Map.of())) {
      Set<Thread> workers = ConcurrentHashMap.newKeySet();
      tarn.rows("SET threads = " + threads);
      tarn.pool()
          .setFaults(
              new Faults() {
                @Override
                public boolean refusesAllocation() {
                  if (Thread.currentThread().getName().startsWith("tarn-worker")) {
                    workers.add(Thread.currentThread());
                  }
                  return false;
                }
              });
      tarn.rows("SELECT x + 1 FROM range(3000000) r(x) WHERE x % 1000000 = 1");
      assertThat(workers).hasSizeBetween(1, threads);
    }
  }
}
