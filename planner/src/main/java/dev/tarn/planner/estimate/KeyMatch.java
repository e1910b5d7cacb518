package dev.tarn.planner.estimate;

import dev.tarn.planner.logical.Lists;
import java.util.List;

/** The estimates of two columns that a join compares for equality. */
public record KeyMatch(ColumnEstimate left, ColumnEstimate right) {
  /** The share of all pairs of rows in which all keys match. */
  public static double selectivity(List<KeyMatch> keys) {
    double share = 1;
    List<KeyMatch> rest = keys;
    while (!rest.isEmpty()) {
      KeyMatch first = rest.getFirst();
      share /= combinations(Lists.filter(rest, first::hasSameOrigins));
      rest = Lists.filter(rest, key -> !first.hasSameOrigins(key));
    }
    return share;
  }

  /**
   * Returns the number of distinct combinations of several keys between the same two tables, which
   * are assumed to form one foreign key.
   */
  private static double combinations(List<KeyMatch> composite) {
    double product = 1;
    double largest = 1;
    for (KeyMatch key : composite) {
      product = Estimate.bounded(product * key.values());
      largest = Math.max(largest, key.values());
    }
    KeyMatch any = composite.getFirst();
    double referenced = Math.min(any.left.origin().rows(), any.right.origin().rows());
    return Math.max(largest, Math.min(product, referenced));
  }

  private boolean hasSameOrigins(KeyMatch other) {
    return left.origin().node() == other.left.origin().node()
        && right.origin().node() == other.right.origin().node();
  }

  private double values() {
    return Math.max(left.distinctAgainst(right), right.distinctAgainst(left));
  }

  /** The share of left rows whose value the right side has. */
  double matchedShare() {
    return Math.min(1, right.distinct() / left.distinctAgainst(right));
  }
}
