package dev.tarn.exec.kernel.compare;

import dev.tarn.api.column.Column;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.exec.kernel.Selector;

/** IS [NOT] DISTINCT FROM: equality in which NULL is a value like any other. */
public final class DistinctSelector implements Selector {
  private final CompareSelector equality = new CompareSelector(ComparisonOperator.EQUAL);
  private final boolean wantsDistinct;
  private int[] equalRows = {};

  public DistinctSelector(boolean wantsDistinct) {
    this.wantsDistinct = wantsDistinct;
  }

  @Override
  public int select(KernelContext context, int[] selected) {
    equalRows = Selections.ensure(equalRows, context.size());
    int equalCount = equality.select(context, equalRows);
    Column left = context.argument(0);
    Column right = context.argument(1);
    int count = 0;
    int next = 0;
    for (int row = 0; row < context.size(); row++) {
      boolean equalSlots = next < equalCount && equalRows[next] == row;
      next += equalSlots ? 1 : 0;
      boolean distinct = left.isNull(row) ? !right.isNull(row) : right.isNull(row) || !equalSlots;
      selected[count] = row;
      count += distinct == wantsDistinct ? 1 : 0;
    }
    return count;
  }
}
