package dev.tarn.exec.relational;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import java.util.stream.IntStream;
import java.util.List;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Type;
/**
 * Each row as many times as a BIGINT column says, without that column. It ends INTERSECT ALL and
 * EXCEPT ALL. NULL or a negative count gives no row.
 */
public record RepeatOperator(Operator input, int countColumn) implements Operator {
  @Override
  public List<Type> types() {
    return shape().types(input.types(), List.of());
  }

  @Override
  public List<Operator> inputs() {
    return List.of(input);
  }

  @Override
  public String name() {
    return "Repeat";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    shape().run(input, _ -> new Copies(countColumn), context, output);
  }

  private Expansion.Shape shape() {
    return new Expansion.Shape(
        IntStream.range(0, input.types().size()).filter(column -> column != countColumn).boxed().toList(), false);
  }

  private record Copies(int countColumn) implements Expansion.Generator {
    @Override
    public void start(Batch batch, long[] counts) {
      Column column = batch.column(countColumn);
      for (int row = 0; row < batch.size(); row++) {
        counts[row] = column.isNull(row) ? 0 : Slots.getLong(column.base().values(), column.slot(row));
      }
    }

    @Override
    public List<Column> generate(int[] rows, long[] indexes, int count) {
      return List.of();
    }
  }
}
