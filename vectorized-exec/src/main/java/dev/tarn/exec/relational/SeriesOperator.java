package dev.tarn.exec.relational;

import dev.tarn.api.column.Batch;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.ProjectOperator;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.RangeSource;
import dev.tarn.exec.runtime.OneInputOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;
import java.util.function.Supplier;

/**
 * For each input row, the values from a start to a stop in steps: of BIGINT, or of a timestamp type
 * by an INTERVAL. It puts out the input's {@code outputs} and the value.
 *
 * @param inclusive whether the stop itself can be a value
 */
public record SeriesOperator(
    Operator input,
    int startColumn,
    int stopColumn,
    int stepColumn,
    boolean inclusive,
    List<Integer> outputs)
    implements OneInputOperator {
  @Override
  public List<Type> types() {
    List<Type> inputTypes = input.types();
    return shape().types(inputTypes, List.of(inputTypes.get(startColumn)));
  }

  @Override
  public String name() {
    return "Series";
  }

  /** The length of the series is not known in advance, so it counts as one row. */
  @Override
  public double rowsToRead() {
    return isOneRow(input) ? 1 : 0;
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    if (isOneRow(input) && input.types().get(stepColumn) != ScalarType.INTERVAL) {
      BatchStore row = new BatchStore(input.types(), 1, context.memory());
      context.drain(
          input,
          List.of(),
          _ ->
              batch -> {
                row.append(batch);
                return true;
              });
      emitOnAllWorkers(row.batch(0), context, output);
    } else {
      shape().run(input, _ -> new SeriesGenerator(this, context), context, output);
    }
  }

  private void emitOnAllWorkers(Batch row, OperatorContext context, Pipeline output) {
    Supplier<Expansion> expansions =
        () -> new Expansion(shape(), new SeriesGenerator(this, context), context);
    Supplier<RangeSource.Reader> readers =
        () -> {
          Expansion expansion = expansions.get();
          expansion.startSingle(row);
          return (from, count) -> expansion.readSingle(row, from, count);
        };
    context.emit(
        new RangeSource(expansions.get().startSingle(row), context.batchSize(), readers), output);
  }

  private Expansion.Shape shape() {
    return new Expansion.Shape(outputs, false);
  }

  private static boolean isOneRow(Operator operator) {
    return switch (operator) {
      case ValuesOperator values -> values.rows().size() == 1;
      case ProjectOperator project -> isOneRow(project.input());
      default -> false;
    };
  }
}
