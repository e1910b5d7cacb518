package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/** The count of intervals, and the sums of their months, days and microseconds. */
public final class IntervalSum implements Fold {
  public static final StateKind KIND =
      StateKind.strict("interval sum", 4, IntervalSum::new, StateKind.Trait.COUNTS);

  private static final int MONTHS = 1;
  private static final int DAYS = 2;
  private static final int MICROS = 3;
  private static final int DAYS_PER_MONTH = 30;

  private final ColumnBuffer flat;

  private IntervalSum(AggregateWorkspace workspace) {
    flat = new ColumnBuffer(workspace.memory());
  }

  public static Finisher sums(AggregateWorkspace workspace) {
    return Results.each(
        ScalarType.INTERVAL,
        workspace,
        (states, state, results) -> appendShare(states, state, 1, results));
  }

  public static Finisher averages(AggregateWorkspace workspace) {
    return Results.each(
        ScalarType.INTERVAL,
        workspace,
        (states, state, results) -> appendShare(states, state, states.get(state, 0), results));
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment values = flat.flatten(arguments[0]).values();
    for (int row = 0; row < count; row++) {
      long monthsAndDays = Slots.low(values, row);
      states.add(groups[row], 0, 1);
      int months = (int) monthsAndDays;
      add(states, groups[row], MONTHS, months);
      add(states, groups[row], DAYS, monthsAndDays >> 32);
      add(states, groups[row], MICROS, Slots.high(values, row));
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int word = 0; word <= MICROS; word++) {
      for (int i = 0; i < count; i++) {
        add(target, to[i], word, source.get(from[i], word));
      }
    }
  }

  private static void add(States states, int state, int word, long amount) {
    try {
      states.set(state, word, Math.addExact(states.get(state, word), amount));
    } catch (ArithmeticException _) {
      throw Results.outOfRange("The sum", ScalarType.INTERVAL);
    }
  }

  /**
   * Divides a sum. The remainder of the months is carried to the days, and that of the days to the
   * microseconds.
   */
  private static void appendShare(States states, int state, long divisor, ColumnBuilder results) {
    long months = states.get(state, MONTHS);
    long days = states.get(state, DAYS);
    long leftDays = (days % divisor) + ((months % divisor) * DAYS_PER_MONTH);
    long micros = states.get(state, MICROS);
    double leftMicros =
        (micros % divisor) + ((double) (leftDays % divisor) * Interval.MICROS_PER_DAY);
    try {
      Values.append(
          results,
          new Interval(
              Math.toIntExact(months / divisor),
              Math.toIntExact((days / divisor) + (leftDays / divisor)),
              Math.addExact(micros / divisor, (long) Math.rint(leftMicros / divisor))));
    } catch (ArithmeticException _) {
      throw Results.outOfRange("The sum", ScalarType.INTERVAL);
    }
  }
}
