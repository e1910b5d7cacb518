package dev.tarn.remote.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Command;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.Sql;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * H2 behind a driver whose calls can be counted, or held up like those to a server that has gone.
 */
class StubbornDriverTest {
  @AutoClose private final TestEngine tarn = new TestEngine();
  private final CompletableFuture<Boolean> entered = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final AtomicInteger batches = new AtomicInteger();
  private volatile Pattern stuck = Pattern.compile("");
  private volatile SQLException commitFailure;
  private Connection keeper;

  @BeforeEach
  void attach() throws SQLException {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:" + UUID.randomUUID());
    keeper = source.getConnection();
    Sql.execute(keeper, "CREATE TABLE t (s VARCHAR)");
    tarn.engine().attach("db", watch(DataSource.class, source), Map.of());
  }

  @AfterEach
  void release() throws SQLException {
    released.complete(true);
    keeper.close();
  }

  private Object watch(Class<?> type, Object target) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {type},
        (_, method, arguments) -> {
          if (stuck
              .matcher(method.getName() + (arguments == null ? "" : " " + arguments[0]))
              .matches()) {
            entered.complete(true);
            released.join();
          }
          if (method.getName().equals("executeBatch")) {
            batches.incrementAndGet();
          }
          if (method.getName().equals("commit") && commitFailure != null) {
            throw commitFailure;
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof Connection || result instanceof Statement
                ? watch(method.getReturnType(), result)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "FROM db.t; executeQuery (?!.*1 = 0).*",
        "FROM db.t; executeQuery .*1 = 0",
        "INSERT INTO db.t VALUES (1); executeBatch"
      })
  void aCancelDoesNotWaitForAServerThatIsSilent(String statement, String call) {
    stuck = Pattern.compile("cancel|" + call, Pattern.DOTALL);
    Command command = tarn.session().prepare(statement);
    CompletableFuture<Long> outcome =
        CompletableFuture.supplyAsync(() -> command.execute().finish());
    entered.join();
    command.cancel();
    assertThatThrownBy(outcome::join).cause().hasMessageContaining("cancelled");
  }

  @Test
  void aBatchOfLongValuesIsLoadedInSlices() {
    tarn.rows("INSERT INTO db.t SELECT repeat('x', 100000) FROM range(100)");
    assertThat(batches.get()).isEqualTo(5);
    assertThat(tarn.rows("SELECT count(*) FROM db.t")).containsExactly("100");
  }

  @ParameterizedTest
  @CsvSource({
    "08S01,COMMIT_UNKNOWN",
    "HYT00,COMMIT_UNKNOWN",
    ",COMMIT_UNKNOWN",
    "23505,UNIQUE_VIOLATION"
  })
  void onlyTheServersRefusalShowsThatACommitHasFailed(String reported, SqlState expected) {
    commitFailure = new SQLException("a fault", reported);
    assertThatThrownBy(() -> tarn.rows("INSERT INTO db.t VALUES ('a')"))
        .isInstanceOfSatisfying(
            TarnException.class, error -> assertThat(error.state()).isEqualTo(expected));
  }
}
