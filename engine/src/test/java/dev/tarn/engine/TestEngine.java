package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import dev.tarn.engine.session.TarnEngine;
import dev.tarn.exec.hash.Hashing;
import dev.tarn.jdbc.TarnDataSource;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.testkit.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An engine whose freed memory is poisoned, and which checks for leaks when it is closed. */
public final class TestEngine implements AutoCloseable {
  private final MemoryPool pool = new MemoryPool(0, true);
  private final Engine engine;
  private final Connection connection;
  private final Session session;
  private boolean colliding;

  public TestEngine() {
    this(Map.of());
  }

  public TestEngine(Map<String, String> settings) {
    this(settings, Runtime.getRuntime().availableProcessors());
  }

  /** An engine that behaves as on a machine with so many processors, and by default uses all. */
  public static TestEngine onProcessors(int processors, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(Map.of("threads", String.valueOf(processors)));
    all.putAll(settings);
    return new TestEngine(all, processors);
  }

  private TestEngine(Map<String, String> settings, int processors) {
    Map<String, String> all = new HashMap<>(Map.of("memory_limit", "1GB", "threads", "3"));
    all.putAll(settings);
    engine = new TarnEngine(all, pool, processors);
    try {
      connection = new TarnDataSource(engine).getConnection();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    session = engine.newSession();
  }

  public Engine engine() {
    return engine;
  }

  public MemoryPool pool() {
    return pool;
  }

  /** Makes all hashes equal, in every engine, until this one is closed. */
  public void collideHashes() {
    colliding = true;
    Hashing.forceCollisions(true);
  }

  public Connection connection() {
    return connection;
  }

  /** Another session than the connection's. */
  public Session session() {
    return session;
  }

  /** Runs statements on {@link #session()}, and gives the last one's rows as {@code a | b}. */
  public List<String> rows(String sql, Object... parameters) {
    try (Result result = session.execute(sql, parameters)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(
            IntStream.range(0, result.columns().size())
                .mapToObj(column -> Objects.toString(result.text(column), "NULL"))
                .collect(Collectors.joining(" | ")));
      }
      return rows;
    }
  }

  /** Runs a query on {@link #connection()}. */
  public Answer answer(String query) throws SQLException {
    return Answer.of(connection, query);
  }

  public long memoryInUse() {
    return pool.used();
  }

  @Override
  public void close() {
    engine.close();
    if (colliding) {
      Hashing.forceCollisions(false);
    }
    assertThat(pool.used()).as("bytes leaked").isZero();
    assertThat(pool.spillSpace().openFiles()).as("files leaked").isZero();
  }
}
