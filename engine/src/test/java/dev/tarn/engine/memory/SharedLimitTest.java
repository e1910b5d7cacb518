package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import dev.tarn.engine.session.TarnEngine;
import dev.tarn.engine.settings.Setting;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.runtime.memory.SharedLimits;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Engines that have set no limit share one. */
class SharedLimitTest {
  private static final long MEGABYTE = 1 << 20;
  private static final String TABLE =
      "CREATE TABLE t AS SELECT x::DOUBLE AS x FROM range(2500000) r(x)";

  private record Member(Engine engine, Session session, MemoryPool pool) {
    String run(String sql) {
      try (Result result = session.execute(sql)) {
        return result.next() ? result.text(0) : "";
      }
    }
  }

  private final SharedLimits group = new SharedLimits();
  private final List<Member> members = new ArrayList<>();

  private Member open(Map<String, String> settings) {
    MemoryPool pool = new MemoryPool(group, true);
    Engine engine = new TarnEngine(settings, pool);
    members.add(new Member(engine, engine.newSession(), pool));
    return members.getLast();
  }

  @AfterEach
  void closeAll() {
    members.forEach(member -> member.engine.close());
    assertThat(members).allMatch(member -> member.pool.reserved() == 0);
  }

  @Test
  void plainConnectionsCountAgainstTheLimitOfTheJvm() throws SQLException {
    try (MemoryPool observer = new MemoryPool(SharedLimits.OF_JVM, false);
        Connection plain = DriverManager.getConnection("jdbc:tarn:");
        Connection limited = DriverManager.getConnection("jdbc:tarn:?memory_limit=1GB");
        Statement onPlain = plain.createStatement();
        Statement onLimited = limited.createStatement()) {
      observer.useSharedLimit(Setting.MEMORY_LIMIT.initial().get());
      long before = observer.available();
      onLimited.execute(TABLE);
      assertThat(observer.available()).isGreaterThanOrEqualTo(before);
      onPlain.execute(TABLE);
      assertThat(observer.available()).isLessThan(before - (16 * MEGABYTE));
    }
  }

  @Test
  void tablesStayApartAndClosingAnEngineFreesExactlyItsOwn() {
    Member first = open(Map.of());
    Member second = open(Map.of());
    Member third = open(Map.of());
    first.pool.useSharedLimit(56 * MEGABYTE);
    first.run(TABLE);
    second.run(TABLE);
    assertThatThrownBy(() -> third.run("FROM t")).hasMessageContaining("\"t\"");
    assertThatThrownBy(() -> third.run(TABLE)).hasMessageContainingAll("memory_limit", "3 engines");
    first.engine.close();
    assertThat(third.pool.available()).isEqualTo((56 * MEGABYTE) - second.pool.used());
    third.run(TABLE);
    assertThat(second.run("SELECT sum(x::BIGINT) FROM t")).isEqualTo("3124998750000");
  }

  @Test
  void setTakesAnEngineOutOfTheSharedLimitAndResetBringsItBack() {
    Member first = open(Map.of());
    Member second = open(Map.of());
    long shared = second.pool.limit();
    first.run(TABLE);
    try (Result open = first.engine.newSession().execute("FROM t")) {
      first.run("SET memory_limit = '100MiB'");
      assertThat(first.pool.limit()).isEqualTo(100 * MEGABYTE);
      assertThat(second.pool.available()).isEqualTo(shared);
      first.run("RESET memory_limit");
      assertThat(open.next()).isTrue();
    }
    assertThat(first.pool.limit()).isEqualTo(shared);
    assertThat(second.pool.available()).isEqualTo(shared - first.pool.used()).isLessThan(shared);
  }

  @Test
  void resetKeepsALimitThatTheEngineWasOpenedWith() {
    Member limited = open(Map.of("memory_limit", "100MiB"));
    Member plain = open(Map.of());
    limited.run(TABLE + "; SET memory_limit = '200MiB'; RESET ALL");
    assertThat(limited.pool.limit()).isEqualTo(100 * MEGABYTE);
    assertThat(plain.pool.available()).isEqualTo(plain.pool.limit());
  }

  @Test
  void cachesStayApartAndGiveWayToAnotherEngine() {
    MemoryPool first = open(Map.of()).pool;
    MemoryPool second = open(Map.of()).pool;
    first.useSharedLimit(16 * MEGABYTE);
    first.cache("footer", "private", 2 * MEGABYTE);
    try (MemoryAccount earlier = first.newAllocator("Sort")) {
      earlier.allocate(8 * MEGABYTE);
    }
    assertThat(first.cached("footer", String.class)).isEqualTo("private");
    assertThat(second.cached("footer", String.class)).isNull();
    try (MemoryAccount sort = second.newAllocator("Sort")) {
      sort.allocate(16 * MEGABYTE);
      assertThat(first.reserved()).isZero();
    }
  }

  @Test
  void tenEnginesSpillAndWaitWithinOneLimit() throws Exception {
    List<Callable<String>> queries = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      Member member = open(Map.of());
      queries.add(() -> member.run("SELECT count(DISTINCT x * 7919) FROM range(400000) r(x)"));
    }
    members.getFirst().pool.useSharedLimit(48 * MEGABYTE);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<String> answer : threads.invokeAll(queries)) {
        assertThat(answer.get()).isEqualTo("400000");
      }
    }
  }

  @Test
  void temporaryFilesShareALimitToo() {
    Member first = open(Map.of());
    Member second = open(Map.of());
    first.pool.spillSpace().useSharedLimit(MEGABYTE);
    try (MemoryAccount one = first.pool.newAllocator("Sort");
        MemoryAccount other = second.pool.newAllocator("Sort")) {
      one.newSpillFile().append(one.allocateZeroed(MEGABYTE), MEGABYTE);
      Runnable spill = () -> other.newSpillFile().append(other.allocateZeroed(8), 8);
      assertThatThrownBy(spill::run).hasMessageContaining("max_temp_directory_size");
      first.run("SET max_temp_directory_size = '1GB'");
      spill.run();
      assertThat(second.pool.spillSpace().used()).isEqualTo(8);
    }
  }
}
