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
 * The count and the mean of doubles, and the sums of the powers of their distances from the mean.
 * Updates follow Welford and Pébay, and stay accurate where the mean is far from zero.
 */
public final class Moments implements Fold {
  /** The state for variances, with the sum of squares. */
  public static final StateKind SECOND = kind(2);

  /** The state for skewness and kurtosis, with the sums of squares, cubes and fourth powers. */
  public static final StateKind FOURTH = kind(4);

  private static final int MEAN = 1;

  private final boolean higher;
  private final ColumnBuffer flat;

  /** The contents of a state. The higher sums are zero if it does not have them. */
  public record Sums(double count, double squares, double cubes, double fourths) {}

  private Moments(int power, AggregateWorkspace workspace) {
    higher = power > 2;
    flat = new ColumnBuffer(workspace.memory());
  }

  /**
   * Applies a formula to each state that has rows. The result is NULL where the formula returns
   * null.
   */
  public static Finisher finisher(
      StateKind kind, Function<Sums, @Nullable Double> formula, AggregateWorkspace workspace) {
    boolean higher = kind.words() == FOURTH.words();
    return Results.each(
        ScalarType.DOUBLE,
        workspace,
        (states, state, results) ->
            Values.append(
                results,
                formula.apply(
                    new Sums(
                        (double) states.get(state, 0),
                        // With an infinite value the sum of squares is undefined, whatever the
                        // order of the rows.
                        Double.isFinite(states.getDouble(state, MEAN))
                            ? states.getDouble(state, 2)
                            : Double.NaN,
                        higher ? states.getDouble(state, 3) : 0,
                        higher ? states.getDouble(state, 4) : 0))));
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment values = flat.flatten(arguments[0]).values();
    for (int row = 0; row < count; row++) {
      double value = Slots.getDouble(values, row);
      if (higher) {
        addHigher(states, groups[row], new Sums(1, 0, 0, 0), value);
      }
      add(states, groups[row], 1, value, 0);
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      long rows = source.get(from[i], 0);
      double mean = source.getDouble(from[i], MEAN);
      double squares = source.getDouble(from[i], 2);
      if (rows > 0 && higher) {
        Sums sums =
            new Sums(
                (double) rows, squares, source.getDouble(from[i], 3), source.getDouble(from[i], 4));
        addHigher(target, to[i], sums, mean);
      }
      if (rows > 0) {
        add(target, to[i], rows, mean, squares);
      }
    }
  }

  /** Word n of the state holds the sum of the n-th powers, from n = 2. */
  private static StateKind kind(int power) {
    return StateKind.strict(
        "moments " + power,
        power + 1,
        workspace -> new Moments(power, workspace),
        StateKind.Trait.COUNTS);
  }

  private static void add(States states, int state, long count, double mean, double squares) {
    long before = states.get(state, 0);
    double distance = mean - states.getDouble(state, MEAN);
    double shift = distance * ((double) count / (before + count));
    states.set(state, 0, before + count);
    states.addDouble(state, MEAN, shift);
    states.addDouble(state, 2, squares + (before * shift * distance));
  }

  /** Updates the cubes and fourth powers, which must happen before the other words change. */
  private static void addHigher(States states, int state, Sums other, double mean) {
    double mine = (double) states.get(state, 0);
    double theirs = other.count();
    double distance = mean - states.getDouble(state, MEAN);
    double step = distance / (mine + theirs);
    double spread = mine * theirs * step * distance;
    double squares = states.getDouble(state, 2);
    double cubes = states.getDouble(state, 3);
    states.addDouble(
        state,
        4,
        other.fourths()
            + (spread * step * step * ((mine * mine) - (mine * theirs) + (theirs * theirs)))
            + (6 * step * step * ((mine * mine * other.squares()) + (theirs * theirs * squares)))
            + (4 * step * ((mine * other.cubes()) - (theirs * cubes))));
    states.addDouble(
        state,
        3,
        other.cubes()
            + (spread * step * (mine - theirs))
            + (3 * step * ((mine * other.squares()) - (theirs * squares))));
  }
}
