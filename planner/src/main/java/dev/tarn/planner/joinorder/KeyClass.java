package dev.tarn.planner.joinorder;

import dev.tarn.planner.logical.Comparison;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/**
 * An equivalence class of join keys. They must all be equal, so a join can compare any two of them.
 *
 * @param keys the members, with those of larger tables first
 * @param attached whether the keys belong to the join of an attached relation, which tests and
 *     estimates them itself
 */
record KeyClass(
    Comparison.Operator operator, List<RelationKey> keys, long relations, boolean attached) {
  boolean links(long first, long second) {
    return (relations & first) != 0 && (relations & second) != 0;
  }

  /** The key in a set that has the fewest values. */
  RelationKey fewestDistinct(long set) {
    return least(set, key -> key.column().distinct());
  }

  RelationKey ofLargestTable(long set) {
    return least(set, key -> -key.column().origin().rows());
  }

  /** The key in a probe side on which a run-time filter saves most. */
  RelationKey bestTarget(Candidate probe) {
    return least(probe.set(), key -> -probe.costReducibleBy(key));
  }

  private RelationKey least(long set, ToDoubleFunction<RelationKey> measure) {
    RelationKey least = null;
    for (RelationKey key : keys) {
      if (key.isIn(set)
          && (least == null || measure.applyAsDouble(key) < measure.applyAsDouble(least))) {
        least = key;
      }
    }
    return Objects.requireNonNull(least);
  }
}
