package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.ScalarType;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Like {@link Moments}, but for pairs (y, x). It also keeps the sum of the products of their
 * distances from the means.
 */
public final class CoMoments implements Fold {
  public static final StateKind KIND =
      StateKind.strict("co-moments", 6, CoMoments::new, StateKind.Trait.COUNTS);

  private final ColumnBuffer[] flat;

  /** The contents of a state, in the order of its words. */
  public record Sums(long count, double meanX, double meanY, double xx, double yy, double xy) {
    private static Sums read(States states, int state) {
      return new Sums(
          states.get(state, 0),
          states.getDouble(state, 1),
          states.getDouble(state, 2),
          states.getDouble(state, 3),
          states.getDouble(state, 4),
          states.getDouble(state, 5));
    }
  }

  private CoMoments(AggregateWorkspace workspace) {
    flat = ColumnBuffer.array(workspace.memory(), 2);
  }

  /**
   * Applies a formula to each state that has rows. The result is NULL where the formula returns
   * null.
   */
  public static Finisher finisher(
      Function<Sums, @Nullable Double> formula, AggregateWorkspace workspace) {
    return Results.each(
        ScalarType.DOUBLE,
        workspace,
        (states, state, results) ->
            Values.append(results, formula.apply(Sums.read(states, state))));
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment ys = flat[0].flatten(arguments[0]).values();
    MemorySegment xs = flat[1].flatten(arguments[1]).values();
    for (int row = 0; row < count; row++) {
      addMeans(states, groups[row], 1, Slots.getDouble(xs, row), Slots.getDouble(ys, row));
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      Sums sums = Sums.read(source, from[i]);
      if (sums.count() > 0) {
        addMeans(target, to[i], sums.count(), sums.meanX(), sums.meanY());
        addProducts(target, to[i], sums.xx(), sums.yy(), sums.xy());
      }
    }
  }

  /** Adds {@code count} equal pairs. */
  private static void addMeans(States states, int state, long count, double x, double y) {
    long before = states.get(state, 0);
    double share = (double) count / (before + count);
    double weight = before * share;
    double distanceX = x - states.getDouble(state, 1);
    double distanceY = y - states.getDouble(state, 2);
    states.set(state, 0, before + count);
    states.addDouble(state, 1, distanceX * share);
    states.addDouble(state, 2, distanceY * share);
    addProducts(
        states,
        state,
        weight * distanceX * distanceX,
        weight * distanceY * distanceY,
        weight * distanceX * distanceY);
  }

  private static void addProducts(States states, int state, double xx, double yy, double xy) {
    states.addDouble(state, 3, xx);
    states.addDouble(state, 4, yy);
    states.addDouble(state, 5, xy);
  }
}
