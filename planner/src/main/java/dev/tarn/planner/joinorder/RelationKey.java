package dev.tarn.planner.joinorder;

import dev.tarn.planner.estimate.ColumnEstimate;
import dev.tarn.planner.logical.Rex;

/**
 * A join key that reads only one relation.
 *
 * @param reducesCost whether a run-time filter on it gets far enough into the relation to matter
 */
record RelationKey(Rex expression, int relation, ColumnEstimate column, boolean reducesCost) {
  boolean isIn(long set) {
    return (set & JoinGraph.bit(relation)) != 0;
  }
}
