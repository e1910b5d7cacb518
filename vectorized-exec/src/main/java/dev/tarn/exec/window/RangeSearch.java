package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.exec.sort.SortKey;

/**
 * Finds one bound of RANGE frames that lies at an offset from the order key. It searches outwards
 * from the bound of the row before, so a sliding frame costs a few steps a row.
 */
final class RangeSearch {
  private final Column keys;
  private final SortKey order;
  private final boolean isEnd;
  private final RangeTarget target;

  /** {@code sign} is -1 for PRECEDING and 1 for FOLLOWING. */
  RangeSearch(WindowRows rows, Column offsets, int sign, boolean isEnd) {
    order = rows.orderKey();
    keys = rows.column(order.column());
    this.isEnd = isEnd;
    target = new RangeTarget(keys, offsets, order.descending() ? -sign : sign, rows.zone());
  }

  /**
   * Finds the bound for each row. {@code bounds} starts as the bounds of each row's peers, which
   * stay for rows whose key is NULL.
   */
  void find(BatchPosition batch, int[] bounds) {
    int[] starts = batch.partitions().starts();
    int[] ends = batch.partitions().ends();
    int previous = batch.from();
    for (int i = 0; i < batch.count(); i++) {
      int row = batch.from() + i;
      target.readOffset(row);
      if (!keys.isNull(row)) {
        target.computeFor(row);
        previous = search(Math.clamp(previous, starts[i], ends[i] - 1), starts[i], ends[i]);
        bounds[i] = previous;
      }
    }
  }

  /** The first row from {@code start} that is not before the bound, or else {@code end}. */
  private int search(int guess, int start, int end) {
    int low = start;
    int high = end;
    long probe = guess;
    for (long step = 1; low <= probe && probe < high; step *= 2) {
      if (isBeforeBound((int) probe)) {
        low = (int) probe + 1;
        probe += step;
      } else {
        high = (int) probe;
        probe -= step;
      }
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isBeforeBound(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean isBeforeBound(int row) {
    if (keys.isNull(row)) {
      return order.nullsFirst();
    }
    int comparison = target.compareKey(row);
    return comparison == 0 ? isEnd : (comparison < 0) != order.descending();
  }
}
