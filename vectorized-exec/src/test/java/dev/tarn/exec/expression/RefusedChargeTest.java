package dev.tarn.exec.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.runtime.memory.HeapShare;
import dev.tarn.runtime.memory.MemoryPool;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Those who fall back from a failed expression, as a dictionary's cache does, use it again later.
 */
class RefusedChargeTest {
  private static final int SHARE = 1 << 20;
  private static final ExecutionSettings SETTINGS =
      new ExecutionSettings(1, Batch.MAX_ROWS, ZoneOffset.UTC, Instant.EPOCH);

  @Test
  void anExpressionWorksOnceThereIsRoomAgain() {
    try (MemoryPool pool = new MemoryPool(1L << 28, true, new HeapShare(SHARE));
        Allocator memory = pool.newAllocator("Project")) {
      Expression choice =
          new Expression.Case(
              List.of(
                  new Expression.ColumnRef(0, ScalarType.BOOLEAN),
                  new Expression.Literal(ScalarType.BIGINT, 1L),
                  new Expression.Literal(ScalarType.BIGINT, 2L)),
              ScalarType.BIGINT);
      List<Boolean> tests =
          IntStream.range(0, Batch.MAX_ROWS).mapToObj(row -> row % 2 == 0).toList();
      Batch batch = Batch.of(tests.size(), Values.column(ScalarType.BOOLEAN, tests, memory));
      Projector projector = new Projector(List.of(choice), SETTINGS, memory);
      try (Allocator other = memory.child()) {
        other.chargePlan(SHARE);
        assertThatThrownBy(() -> projector.project(batch)).hasMessageContaining("-Xmx");
      }
      Column result = projector.project(batch).column(0);
      assertThat(List.of(Values.get(result, 0), Values.get(result, 1))).containsExactly(1L, 2L);
    }
  }
}
