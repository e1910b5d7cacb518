package dev.tarn.planner.joinorder;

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

  /** For each two relations, the number of classes that link them. */
  private final int[][] sharedKeys;

  private final Map<Long, Double> known = new HashMap<>();

  Cardinalities(JoinGraph graph) {
    this.graph = graph;
    factors = new double[graph.relations.size()];
    sharedKeys = new int[factors.length][factors.length];
    for (KeyClass keyClass : graph.classes) {
      for (RelationKey first : keyClass.keys()) {
        keyClass.keys().forEach(second -> sharedKeys[first.relation()][second.relation()]++);
      }
    }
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

  /**
   * Pairs each key with an earlier key of its class. It prefers the relation that shares the most
   * keys with its own, since those may form a composite key, and then the key with the fewest
   * distinct values.
   */
  private List<KeyMatch> matches(long set) {
    List<KeyMatch> matches = new ArrayList<>();
    for (KeyClass keyClass : graph.classes) {
      if (keyClass.attached() || Long.bitCount(keyClass.relations() & set) < 2) {
        continue;
      }
      List<RelationKey> earlier = new ArrayList<>();
      for (RelationKey key : keyClass.keys()) {
        if (key.isIn(set)) {
          if (!earlier.isEmpty()) {
            matches.add(new KeyMatch(partner(key, earlier).column(), key.column()));
          }
          earlier.add(key);
        }
      }
    }
    return matches;
  }

  private RelationKey partner(RelationKey key, List<RelationKey> earlier) {
    int[] shared = sharedKeys[key.relation()];
    RelationKey best = earlier.getFirst();
    for (RelationKey other : earlier) {
      int more = shared[other.relation()] - shared[best.relation()];
      best =
          more > 0 || (more == 0 && other.column().distinct() < best.column().distinct())
              ? other
              : best;
    }
    return best;
  }
}
