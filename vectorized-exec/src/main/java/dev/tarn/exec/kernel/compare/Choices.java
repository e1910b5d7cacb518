package dev.tarn.exec.kernel.compare;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selector;

/** The kernels that pick one of their arguments by comparing them. */
public final class Choices {
  private Choices() {}

  public static Kernel nullIf() {
    Selector equality = new CompareSelector(ComparisonOperator.EQUAL);
    return context -> {
      int[] equal = context.selection();
      int count = equality.select(context, equal);
      Column value = context.flat(0);
      if (value.validity() != null) {
        context.addNulls(value.validity());
      }
      for (int i = 0; i < count; i++) {
        if (!context.argument(1).isNull(equal[i])) {
          context.setNull(equal[i]);
        }
      }
      return value.withValidity(context.validity());
    };
  }

  /**
   * GREATEST or LEAST. It compares each argument in turn with the best value so far, and replaces
   * that value in the rows where the argument is better.
   */
  public static Kernel extreme(ComparisonOperator beats, KernelContext outer) {
    Selector comparison = new CompareSelector(beats);
    KernelContext pair = outer.nested(ScalarType.BOOLEAN);
    // Two builders are used in turn, since each round reads the result of the one before.
    ColumnBuilder[] rounds = {
      new ColumnBuilder(outer.type(), outer.memory()),
      new ColumnBuilder(outer.type(), outer.memory())
    };
    return context -> {
      Column best = context.flat(0);
      int[] winners = context.selection();
      for (int i = 1; i < context.argumentCount(); i++) {
        Column rival = context.argument(i);
        int count = comparison.select(pair.bind(context.size(), rival, best), winners);
        best = replace(best, rival, winners, count, rounds[i % 2]);
      }
      return best;
    };
  }

  private static Column replace(
      Column best, Column rival, int[] winners, int count, ColumnBuilder result) {
    result.clear();
    int next = 0;
    for (int row = 0; row < best.size(); row++) {
      boolean wins = next < count && winners[next] == row;
      next += wins ? 1 : 0;
      result.append(best.isNull(row) || (wins && !rival.isNull(row)) ? rival : best, row);
    }
    return result.build();
  }
}
