package dev.tarn.exec.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.type.Type;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs plans on two workers with poisoned memory, and checks at the end that none is held. */
public final class TestEngine implements AutoCloseable {
  final MemoryPool pool = new MemoryPool(1 << 30, true);
  private final Scheduler scheduler = new Scheduler();

  /**
   * An operator with one batch of rows in each morsel, which applies every hint to every other one.
   */
  public static Operator table(List<Type> types, List<List<Object>> rows) {
    return source(
        types,
        (context, output) -> {
          Pipeline filtered =
              RuntimeFilter.enforce(context.filters(), types.size(), context, output);
          int half = rows.size() / 2;
          context.emit(new Rows(types, rows.subList(0, half), context), filtered);
          context.emit(new Rows(types, rows.subList(half, rows.size()), context), output);
        });
  }

  static Operator source(
      List<Type> types, java.util.function.BiConsumer<OperatorContext, Pipeline> body) {
    return new Operator() {
      @Override
      public List<Type> types() {
        return types;
      }

      @Override
      public List<Operator> inputs() {
        return List.of();
      }

      @Override
      public String name() {
        return "Test source";
      }

      @Override
      public void run(OperatorContext context, Pipeline output) {
        body.accept(context, output);
      }
    };
  }

  Execution start(Operator plan, int batchSize) {
    return scheduler.start(
        plan, new ExecutionSettings(2, batchSize, ZoneOffset.UTC, Instant.EPOCH), pool, true);
  }

  public List<List<Object>> rows(Operator plan, int batchSize) {
    List<List<Object>> rows = new ArrayList<>();
    try (Execution execution = start(plan, batchSize)) {
      for (Batch batch = execution.next(); batch != null; batch = execution.next()) {
        assertThat(batch.size()).isBetween(1, batchSize);
        for (int row = 0; row < batch.size(); row++) {
          int at = row;
          rows.add(Arrays.stream(batch.columns()).map(column -> Values.get(column, at)).toList());
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    scheduler.close();
    assertThat(pool.used()).isZero();
    pool.close();
  }

  private record Rows(List<Type> types, List<List<Object>> rows, OperatorContext context)
      implements Source {
    @Override
    public int morselCount() {
      return Math.ceilDiv(rows.size(), context.batchSize());
    }

    @Override
    public Producer newProducer(Worker worker) {
      return (morsel, output) -> {
        int first = morsel * context.batchSize();
        List<List<Object>> part =
            rows.subList(first, Math.min(rows.size(), first + context.batchSize()));
        try (Allocator memory = context.memory().child()) {
          Column[] columns = new Column[types.size()];
          Arrays.setAll(
              columns,
              i ->
                  Values.column(
                      types.get(i), part.stream().map(row -> row.get(i)).toList(), memory));
          return output.push(new Batch(part.size(), columns));
        }
      };
    }
  }
}
