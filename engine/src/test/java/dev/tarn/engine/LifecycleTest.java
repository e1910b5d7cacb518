package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Command;
import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Streaming, stopping and closing, through the public API. */
class LifecycleTest {
  private static final String ENDLESS_ROWS =
      "SELECT x, 'a long piece of text ' || x FROM range(1000000000000) t(x)";
  private static final String ENDLESS_WORK = "SELECT max(x % 7) FROM range(1000000000000000) t(x)";

  @AutoClose private final TestEngine tarn = new TestEngine();

  private static void assertFails(SqlState state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.state()).as(e.getMessage()).isEqualTo(state));
  }

  @Test
  void theProviderIsFoundAndTakesSettings() {
    try (Engine engine = Engine.builder().threads(1).open();
        Result result =
            engine.newSession().execute("SET threads = 2; RESET threads; SHOW threads")) {
      assertThat(result.next()).isTrue();
      assertThat(result.get(0)).isEqualTo("1");
    }
    assertFails(SqlState.UNDEFINED_OBJECT, () -> Engine.builder().setting("thread", "1").open());
  }

  @Test
  void rowsStreamAndClosingFreesTheirMemory() {
    Result result = tarn.session().execute(ENDLESS_ROWS);
    assertThat(result.next()).isTrue();
    assertThat(result.get(0)).isEqualTo(0L);
    result.close();
    assertThat(tarn.memoryInUse()).isZero();
    assertFails(SqlState.INVALID_CURSOR_STATE, () -> result.get(0));
    assertFails(SqlState.INVALID_CURSOR_STATE, result::next);
  }

  @Test
  void aResultThatIsReadToItsEndHoldsNothing() {
    Result result = tarn.session().execute("SELECT 1");
    assertFails(SqlState.INVALID_CURSOR_STATE, () -> result.get(0));
    assertThat(List.of(result.next(), result.next(), result.next()))
        .containsExactly(true, false, false);
    assertThat(tarn.memoryInUse()).isZero();
  }

  @Test
  void closingTheEngineClosesAllThatItHandedOut() {
    Command command = tarn.session().prepare(ENDLESS_ROWS);
    Result result = command.execute();
    result.next();
    tarn.close();
    assertFails(SqlState.INVALID_CURSOR_STATE, () -> result.get(1));
    assertFails(SqlState.CONNECTION_CLOSED, command::execute);
    assertFails(SqlState.CONNECTION_CLOSED, tarn.engine()::newSession);
  }

  @Test
  void aReaderNeverSeesMemoryThatAnotherThreadFrees() throws Exception {
    for (int round = 0; round < 20; round++) {
      Session session = tarn.engine().newSession();
      Result result = session.execute(ENDLESS_ROWS);
      Future<?> closing = CompletableFuture.runAsync(session::close);
      assertThatThrownBy(
              () -> {
                for (long row = 0; result.next(); row++) {
                  assertThat(result.get(1)).isEqualTo("a long piece of text " + row);
                }
              })
          .isInstanceOf(TarnException.class);
      closing.get();
    }
  }

  @Test
  void aTimeOutStopsTheWork() {
    Command command = tarn.session().prepare(ENDLESS_WORK);
    assertFails(SqlState.QUERY_CANCELLED, () -> command.execute(List.of(), Duration.ofMillis(50)));
    assertThat(tarn.memoryInUse()).isZero();
    assertThat(tarn.rows("SELECT 1")).containsExactly("1");
  }

  @Test
  void cancellingStopsOnlyItsOwnCommand() {
    Command command = tarn.session().prepare(ENDLESS_ROWS);
    Result cancelled = command.execute();
    Result other = tarn.session().execute("SELECT * FROM range(100000)");
    command.cancel();
    assertFails(SqlState.QUERY_CANCELLED, cancelled::finish);
    assertThat(other.finish()).isZero();
    assertThat(command.execute().next()).isTrue();
  }

  @Test
  void anInterruptCancelsAndStaysSet() {
    Command command = tarn.session().prepare(ENDLESS_WORK);
    Thread.currentThread().interrupt();
    assertFails(SqlState.QUERY_CANCELLED, command::execute);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aQueryKeepsItsRowsWhenTheirTableChangesOrGoes() {
    tarn.rows("CREATE TABLE t AS SELECT x, 'a long piece of text ' || x FROM range(200000) r(x)");
    Result result = tarn.session().execute("SELECT * FROM t");
    tarn.rows("INSERT INTO t VALUES (-1, 'new'); DROP TABLE t");
    long rows = 0;
    for (; result.next(); rows++) {
      assertThat(result.get(1)).isEqualTo("a long piece of text " + rows);
    }
    assertThat(rows).isEqualTo(200_000);
    assertThat(tarn.memoryInUse()).isZero();
  }

  @Test
  void insertsFromManySessionsAreAllKeptAndCompact() {
    tarn.rows("CREATE TABLE t (x INTEGER)");
    IntStream.range(0, 300)
        .parallel()
        .forEach(x -> tarn.engine().newSession().execute("INSERT INTO t VALUES (?)", x).close());
    assertThat(tarn.rows("SELECT count(*), count(DISTINCT x) FROM t")).containsExactly("300 | 300");
    assertThat(tarn.memoryInUse()).isLessThan(50_000);
  }

  @Test
  void aTableThatDoesNotFitFailsCleanly() {
    tarn.rows("SET memory_limit = '20MB'");
    assertFails(SqlState.OUT_OF_MEMORY, () -> tarn.rows("CREATE TABLE t AS " + ENDLESS_ROWS));
    assertThat(tarn.memoryInUse()).isZero();
    assertThat(tarn.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void sessionsShareTablesAndTheMemoryLimitButNoOtherSetting() {
    tarn.engine()
        .newSession()
        .execute("CREATE VIEW v AS SELECT 1; SET threads = 7; SET memory_limit = '99MB'")
        .close();
    assertThat(tarn.rows("SHOW TABLES")).containsExactly("v");
    assertThat(tarn.rows("SHOW threads")).containsExactly("3");
    assertThat(tarn.rows("SHOW memory_limit")).containsExactly("99MB");
  }
}
