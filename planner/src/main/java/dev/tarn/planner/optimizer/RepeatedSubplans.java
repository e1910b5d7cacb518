package dev.tarn.planner.optimizer;

import dev.tarn.api.table.Table;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.TableScan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Computes an aggregate or a whole tree of joins only once, if it occurs more than once in the
 * query and returns far fewer rows than it reads.
 */
final class RepeatedSubplans {
  private static final double LEAST_ROWS_READ_PER_ROW = 10;

  private final Fingerprints fingerprints = new Fingerprints();
  private final Estimator estimator = new Estimator();
  private final Map<Integer, Integer> occurrences = new HashMap<>();
  private final Map<Integer, Cte> shared = new HashMap<>();

  private RepeatedSubplans() {}

  static LogicalPlan run(LogicalPlan plan) {
    List<Rel> trees = plan.trees();
    if (!scansSomeTableTwice(trees)) {
      return plan;
    }
    RepeatedSubplans pass = new RepeatedSubplans();
    trees.forEach(tree -> pass.count(tree, false));
    return plan.mapTrees(tree -> pass.share(tree, false));
  }

  private static boolean scansSomeTableTwice(List<Rel> trees) {
    Set<Table> tables = new HashSet<>();
    return Lists.any(
        trees,
        tree ->
            Lists.any(
                tree.nodes(), node -> node instanceof TableScan scan && !tables.add(scan.table())));
  }

  /** A part of a larger join tree is not shared, because the best join order may not contain it. */
  private static boolean isCandidate(Rel node, boolean belowJoin) {
    return node instanceof Aggregate || (node instanceof Join && !belowJoin);
  }

  private static boolean continuesJoinTree(Rel node, boolean belowJoin) {
    return node instanceof Join || (belowJoin && node instanceof Filter);
  }

  private void count(Rel node, boolean belowJoin) {
    if (isCandidate(node, belowJoin)
        && occurrences.merge(fingerprints.of(node), 1, Integer::sum) > 1
        && savesWork(node)) {
      return;
    }
    for (Rel input : node.inputs()) {
      count(input, continuesJoinTree(node, belowJoin));
    }
  }

  private boolean savesWork(Rel node) {
    double read = 0;
    for (Rel below : node.nodes()) {
      read += below instanceof TableScan scan ? scan.table().rowCount() : 0;
    }
    return estimator.rows(node) * (node instanceof Aggregate ? 1 : LEAST_ROWS_READ_PER_ROW) < read;
  }

  private Rel share(Rel node, boolean belowJoin) {
    UnaryOperator<Rel> shareBelow = input -> share(input, continuesJoinTree(node, belowJoin));
    if (!isCandidate(node, belowJoin)
        || occurrences.getOrDefault(fingerprints.of(node), 0) < 2
        || !savesWork(node)) {
      return node.mapInputs(shareBelow);
    }
    Cte cte = shared.get(fingerprints.of(node));
    if (cte == null) {
      Rel plan = node.mapInputs(shareBelow).duplicate();
      cte =
          new Cte(
              "repeated_" + (shared.size() + 1), plan, plan.outputs(), Cte.Materialization.DEFAULT);
      shared.put(fingerprints.of(node), cte);
    }
    return new CteScan(cte, node.outputs());
  }
}
