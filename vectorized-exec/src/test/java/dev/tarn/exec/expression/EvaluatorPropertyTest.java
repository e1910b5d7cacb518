package dev.tarn.exec.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.WideColumns;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.memory.MemoryPool;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random expressions over columns in every encoding give what a row interpreter gives. */
class EvaluatorPropertyTest {
  private static final ExecutionSettings SETTINGS =
      new ExecutionSettings(1, Batch.MAX_ROWS, ZoneOffset.UTC, Instant.EPOCH);
  private static final List<Type> TYPES = RandomExpressions.TYPES;

  @Test
  void projectionsFiltersAndDomainsAgreeWithTheInterpreter() {
    try (MemoryPool pool = new MemoryPool(1L << 28, true)) {
      for (int seed = 0; seed < 2500; seed++) {
        try (Allocator memory = pool.newAllocator("test")) {
          check(new RandomExpressions(seed), memory);
        }
      }
      assertThat(pool.used()).isZero();
    }
  }

  private static void check(RandomExpressions random, Allocator memory) {
    Type type = random.pick(List.of(ScalarType.BOOLEAN, random.pick(TYPES)));
    Expression expression = random.expression(type, random.pick(List.of(1, 2, 3)));
    Projector projector = new Projector(List.of(expression), SETTINGS, memory);
    Condition condition =
        type == ScalarType.BOOLEAN ? new Condition(expression, SETTINGS, memory) : null;
    for (int size : List.of(3, 70, 1, 9)) {
      Batch batch =
          new Batch(
              size,
              TYPES.stream()
                  .map(each -> column(random, each, size, memory))
                  .toArray(Column[]::new));
      List<Object> expected = new ArrayList<>();
      try {
        for (int row = 0; row < size; row++) {
          expected.add(new RowInterpreter(row(batch, row)).evaluate(expression));
        }
      } catch (ArithmeticException _) {
        assertThat(Expressions.canFail(expression)).as("%s", expression).isTrue();
        assertThatThrownBy(() -> projector.project(batch), "%s", expression)
            .isInstanceOf(TarnException.class);
        continue;
      }
      Column actual = projector.project(batch).column(0);
      assertThat(
              IntStream.range(0, actual.size()).mapToObj(row -> Values.get(actual, row)).toList())
          .as("%s", expression)
          .isEqualTo(expected);
      if (condition != null) {
        checkFilter(expression, condition, batch, expected);
      }
    }
  }

  private static void checkFilter(
      Expression expression, Condition condition, Batch batch, List<Object> expected) {
    int[] passing =
        IntStream.range(0, batch.size())
            .filter(row -> Objects.equals(true, expected.get(row)))
            .toArray();
    int[] selected = new int[batch.size()];
    assertThat(Arrays.copyOf(selected, condition.select(batch, selected)))
        .as("%s", expression)
        .isEqualTo(passing);
    for (int column = 0; column < TYPES.size(); column++) {
      Domain domain = Expressions.domain(expression, column);
      for (int row : passing) {
        Object value = Values.get(batch.column(column), row);
        assertThat(value == null ? domain.containsNull() : domain.overlaps(value, value))
            .as("%s in %s", value, expression)
            .isTrue();
      }
    }
  }

  private static List<Object> row(Batch batch, int row) {
    return Arrays.stream(batch.columns()).map(column -> Values.get(column, row)).toList();
  }

  private static Column column(RandomExpressions random, Type type, int size, Allocator memory) {
    Column.Encoding encoding = random.pick(List.of(Column.Encoding.values()));
    boolean tame = random.pick(List.of(true, false));
    int slots = encoding == Column.Encoding.FLAT ? size : 8;
    Column flat =
        Values.column(
            type,
            IntStream.range(0, slots).mapToObj(_ -> random.value(type, tame)).toList(),
            memory);
    flat = random.pick(List.of(flat, WideColumns.narrow(flat, new ColumnBuffer(memory))));
    MemorySegment indexes = memory.allocate(4L * size);
    for (int row = 0; row < size; row++) {
      // Entries 5 to 7 are in no row, and must raise no error.
      Slots.setInt(indexes, row, random.pick(List.of(0, 1, 2, 3, 4)));
    }
    return switch (encoding) {
      case FLAT -> flat;
      case CONSTANT -> flat.repeat(size);
      case DICTIONARY -> Column.encoded(flat, size, indexes);
    };
  }
}
