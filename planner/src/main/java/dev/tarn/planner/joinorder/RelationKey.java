package dev.tarn.planner.joinorder;

import dev.tarn.planner.estimate.ColumnEstimate;
import dev.tarn.planner.logical.Rex;

/**
 * A value of one relation.
 *
 * @param sparesWork whether a run-time filter on it gets far enough into the relation to matter
 */
record RelationKey(Rex expression, int relation, ColumnEstimate column, boolean sparesWork) {
  boolean isIn(long set) {
    return (set & JoinGraph.bit(relation)) != 0;
  }
}
