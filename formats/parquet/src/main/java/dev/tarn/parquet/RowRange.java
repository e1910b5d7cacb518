package dev.tarn.parquet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The rows of a row group from {@code start} until {@code end}. */
record RowRange(long start, long end) {
  /**
   * Subtracts ranges from this one, and returns the rest in order. They may overlap and come in any
   * order.
   */
  List<RowRange> without(List<RowRange> excluded) {
    List<RowRange> left = new ArrayList<>();
    long from = start;
    for (RowRange gap :
        excluded.stream().sorted(Comparator.comparingLong(RowRange::start)).toList()) {
      if (from < Math.min(gap.start, end)) {
        left.add(new RowRange(from, Math.min(gap.start, end)));
      }
      from = Math.max(from, gap.end);
    }
    if (from < end) {
      left.add(new RowRange(from, end));
    }
    return left;
  }
}
