package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.ScalarType;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/**
 * The count and the sum of doubles, and the total of what each addition lost to rounding, which is
 * added back at the end. This is Neumaier's form of Kahan summation.
 */
public final class CompensatedSum implements Fold {
  public static final StateKind KIND =
      StateKind.strict("compensated sum", 3, CompensatedSum::new, StateKind.Trait.COUNTS);

  private static final int SUM = 1;
  private static final int LOST = 2;

  private final ColumnBuffer flat;

  private CompensatedSum(AggregateWorkspace workspace) {
    flat = new ColumnBuffer(workspace.memory());
  }

  public static Finisher sums(AggregateWorkspace workspace) {
    return Results.each(
        ScalarType.DOUBLE,
        workspace,
        (states, state, results) ->
            results.appendDouble(
                plus(states.getDouble(state, SUM), states.getDouble(state, LOST))));
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment values = flat.flatten(arguments[0]).values();
    for (int row = 0; row < count; row++) {
      add(states, groups[row], 1, Slots.getDouble(values, row), 0);
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      double lost = source.getDouble(from[i], LOST);
      add(target, to[i], source.get(from[i], 0), source.getDouble(from[i], SUM), lost);
    }
  }

  private static void add(States states, int state, long count, double value, double lostBefore) {
    double before = states.getDouble(state, SUM);
    double sum = plus(before, value);
    states.add(state, 0, count);
    states.setDouble(state, SUM, sum);
    if (Double.isFinite(sum)) {
      double lost =
          Math.abs(before) >= Math.abs(value) ? (before - sum) + value : (value - sum) + before;
      states.setDouble(state, LOST, states.getDouble(state, LOST) + lostBefore + lost);
    }
  }

  private static double plus(double left, double right) {
    return Results.checked(left + right, left, right, "The sum");
  }
}
