package dev.tarn.planner.joinorder;

import dev.tarn.planner.estimate.ColumnEstimate;
import dev.tarn.planner.estimate.Estimate;
import dev.tarn.planner.estimate.KeyMatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The estimated rows of each set of relations, which do not depend on the order of its joins. */
final class Cardinalities {
  private final JoinGraph graph;
  private final double[] factors;
  private final Map<Long, Double> known = new HashMap<>();

  Cardinalities(JoinGraph graph) {
    this.graph = graph;
    factors = new double[graph.relations.size()];
    for (int i = 0; i < factors.length; i++) {
      JoinGraph.Relation relation = graph.relations.get(i);
      factors[i] =
          relation.attachment() == null
              ? graph.estimator.rows(relation.plan())
              : graph.estimator.rowsPerLeftRow(relation.attachment());
    }
  }

  double rows(long set) {
    return known.computeIfAbsent(set, this::estimate);
  }

  private double estimate(long set) {
    double rows = KeyMatch.selectivity(matches(set));
    for (long rest = set; rest != 0; rest &= rest - 1) {
      rows *= factors[Long.numberOfTrailingZeros(rest)];
    }
    for (JoinGraph.Condition condition : graph.conditions) {
      rows *= (condition.relations() & ~set) == 0 ? condition.selectivity() : 1;
    }
    return Estimate.bounded(rows);
  }

  /** Matches each key with the one before it that has the fewest values. */
  private List<KeyMatch> matches(long set) {
    List<KeyMatch> matches = new ArrayList<>();
    for (KeyClass keyClass : graph.classes) {
      if (keyClass.attached() || Long.bitCount(keyClass.relations() & set) < 2) {
        continue;
      }
      ColumnEstimate scarcest = null;
      for (RelationKey key : keyClass.keys()) {
        if (key.isIn(set)) {
          if (scarcest != null) {
            matches.add(new KeyMatch(scarcest, key.column()));
          }
          scarcest =
              scarcest == null || key.column().distinct() < scarcest.distinct()
                  ? key.column()
                  : scarcest;
        }
      }
    }
    return matches;
  }
}
