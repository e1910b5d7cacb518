package dev.tarn.exec.kernel.compare;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selector;

/**
 * Tests a number against both ends of a range with one comparison. The ends are included, and are
 * {@linkplain dev.tarn.exec.kernel.Selections#orderKey order keys} for doubles.
 */
public record RangeSelector(long low, long high) implements Selector {
  public static final RangeSelector ALL = new RangeSelector(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final RangeSelector EMPTY = new RangeSelector(Long.MAX_VALUE, Long.MIN_VALUE);

  /** The part of this range that is in a relation, other than "not equal", to a bound. */
  public RangeSelector restrict(ComparisonOperator relation, long bound) {
    boolean strict = !relation.holds(0);
    if (strict && bound == (relation.holds(-1) ? Long.MIN_VALUE : Long.MAX_VALUE)) {
      return EMPTY;
    }
    int gap = strict ? 1 : 0;
    return new RangeSelector(
        relation.holds(-1) ? low : Math.max(low, bound + gap),
        relation.holds(1) ? high : Math.min(high, bound - gap));
  }

  @Override
  public int select(KernelContext context, int[] selected) {
    return select(context.flat(0), selected);
  }

  int select(Column flat, int[] selected) {
    return low > high ? 0 : selectSpan(flat, low, high - low, selected);
  }

  /** The rows at most {@code span} above {@code start}, in arithmetic that wraps around. */
  static int selectSpan(Column flat, long start, long span, int[] selected) {
    return flat.layout() == Layout.LONG
        ? SelectLoops.longRange(flat.values(), start, span, flat.size(), selected)
        : SelectLoops.doubleRange(flat.values(), start, span, flat.size(), selected);
  }
}
