package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.ScalarType;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/** The count and the sum of doubles. */
public final class DoubleSum implements Fold.Reduction {
  public static final StateKind KIND =
      StateKind.strict("double sum", 2, DoubleSum::new, StateKind.Trait.COUNTS);

  private static final int SUM = 1;

  private final ColumnBuffer flat;

  private DoubleSum(AggregateWorkspace workspace) {
    flat = new ColumnBuffer(workspace.memory());
  }

  public static Finisher sums(AggregateWorkspace workspace) {
    return Results.word(ScalarType.DOUBLE, SUM, workspace);
  }

  public static Finisher averages(AggregateWorkspace workspace) {
    return Results.each(
        ScalarType.DOUBLE,
        workspace,
        (states, state, results) ->
            results.appendDouble(states.getDouble(state, SUM) / states.get(state, 0)));
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment values = flat.flatten(arguments[0]).values();
    for (int row = 0; row < count; row++) {
      add(states, groups[row], 1, Slots.getDouble(values, row));
    }
  }

  @Override
  public void reduce(States states, RowsByGroup rowsByGroup, Column[] arguments) {
    MemorySegment values = flat.flatten(arguments[0]).values();
    for (int group = 0; group < rowsByGroup.count(); group++) {
      double sum =
          sum(values, rowsByGroup.rows(), rowsByGroup.start(group), rowsByGroup.end(group));
      add(states, group, rowsByGroup.size(group), sum);
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      add(target, to[i], source.get(from[i], 0), source.getDouble(from[i], SUM));
    }
  }

  private static double sum(MemorySegment values, int[] rows, int start, int end) {
    double sum = 0;
    for (int i = start; i < end; i++) {
      sum = plus(sum, Slots.getDouble(values, rows[i]));
    }
    return sum;
  }

  private static void add(States states, int state, long count, double sum) {
    states.add(state, 0, count);
    states.setDouble(state, SUM, plus(states.getDouble(state, SUM), sum));
  }

  private static double plus(double left, double right) {
    return Results.checked(left + right, left, right, "The sum");
  }
}
