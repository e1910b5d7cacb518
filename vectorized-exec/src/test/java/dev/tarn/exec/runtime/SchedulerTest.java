package dev.tarn.exec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final List<Type> ONE_NUMBER = List.of(ScalarType.BIGINT);

  @AutoClose private final TestEngine engine = new TestEngine();

  @Test
  void rowsComeInTheOrderOfTheirMorsels() {
    List<List<Object>> rows = LongStream.range(0, 5000).mapToObj(List::<Object>of).toList();
    assertThat(engine.rows(TestEngine.table(ONE_NUMBER, rows), 7)).isEqualTo(rows);
  }

  @Test
  void unreadResultsHoldBackNoOtherQuery() {
    for (int i = 0; i <= Runtime.getRuntime().availableProcessors(); i++) {
      assertThat(engine.start(endless(), 1).next()).isNotNull();
    }
    assertThat(engine.rows(TestEngine.table(ONE_NUMBER, List.of(List.of(1L))), 1))
        .containsExactly(List.of(1L));
    assertThat(engine.pool.used()).isLessThan(1 << 20);
  }

  @Test
  void cancellingStopsTheWorkAndFreesItsMemory() {
    Execution execution = engine.start(endless(), 1);
    assertThat(execution.next()).isNotNull();
    execution.cancel();
    assertFails(execution, SqlState.QUERY_CANCELLED);
  }

  @Test
  void anInterruptCancelsTheQuery() {
    Execution execution =
        engine.start(
            TestEngine.source(
                ONE_NUMBER,
                (context, _) -> {
                  while (true) {
                    context.checkCancelled();
                  }
                }),
            1);
    Thread.currentThread().interrupt();
    assertFails(execution, SqlState.QUERY_CANCELLED);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aWorkersFailureReachesTheReader() {
    Operator greedy =
        TestEngine.source(
            ONE_NUMBER,
            (context, _) ->
                context.parallel(
                    100, (_, task) -> context.memory().allocate(task == 50 ? 1L << 40 : 1000)));
    assertFails(engine.start(greedy, 1), SqlState.OUT_OF_MEMORY);
  }

  @Test
  void profilesCountRowsAndMemory() {
    Operator table = TestEngine.table(ONE_NUMBER, Collections.nCopies(10, List.of(1L)));
    try (Execution execution = engine.start(table, 3)) {
      while (execution.next() != null) {}
      assertThat(execution.profile(table).rows()).isEqualTo(10);
      assertThat(execution.profile(table).peakBytes()).isPositive();
    }
  }

  private void assertFails(Execution execution, SqlState state) {
    assertThatThrownBy(execution::next)
        .isInstanceOfSatisfying(
            TarnException.class, error -> assertThat(error.state()).isEqualTo(state));
    assertThat(engine.pool.used()).isZero();
  }

  private static Operator endless() {
    Operator some = TestEngine.table(ONE_NUMBER, Collections.nCopies(100, List.of(1L)));
    return TestEngine.source(
        ONE_NUMBER,
        (context, output) -> {
          while (true) {
            context.run(some, List.of(), output);
          }
        });
  }
}
