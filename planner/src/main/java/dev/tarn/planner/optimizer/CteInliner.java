package dev.tarn.planner.optimizer;

import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.rules.CostThreshold;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Inlines a CTE that is only a join and returns about as many rows as it reads. Storing those rows
 * costs as much as computing them again, and an inlined copy can use its reader's run-time filters.
 */
final class CteInliner {

  private static final int MAX_READERS = 4;

  private CteInliner() {}

  static LogicalPlan run(LogicalPlan plan, CostThreshold threshold) {
    Set<Cte> inlined =
        new HashSet<>(
            Lists.filter(
                plan.ctes(),
                cte -> isCheaperToRepeat(cte, threshold) && readers(cte, plan) <= MAX_READERS));
    return inlined.isEmpty()
        ? plan
        : plan.mapTrees(tree -> AliasRemover.run(inline(tree, inlined)));
  }

  private static int readers(Cte cte, LogicalPlan plan) {
    int readers = 0;
    for (Rel tree : plan.trees()) {
      readers +=
          Lists.filter(tree.nodes(), node -> node instanceof CteScan scan && scan.cte() == cte)
              .size();
    }
    return readers;
  }

  private static boolean isCheaperToRepeat(Cte cte, CostThreshold threshold) {
    Rel plan = cte.plan();
    InnerJoins joins = InnerJoins.of(plan instanceof Project ? plan.input() : plan);
    if (cte.materialization() != Cte.Materialization.DEFAULT
        || joins.relations().size() < 2
        || joins.relations().size() > InnerJoins.MAX_RELATIONS
        || !Lists.all(plan.expressions(), Rexes::isDeterministic)) {
      return false;
    }
    double read = 0;
    for (Rel relation : joins.relations()) {
      if (!(relation instanceof TableScan scan)
          || !(threshold.ignoresCost() || scan.table().skipsCheaply())) {
        return false;
      }
      read += scan.table().rowCount();
    }
    double rows = new Estimator().rows(joins.build());
    return threshold.ignoresCost() || (threshold.isReachedBy(rows) && rows >= read / 2);
  }

  private static Rel inline(Rel node, Set<Cte> inlined) {
    if (!(node instanceof CteScan scan) || !inlined.contains(scan.cte())) {
      return node.mapInputs(input -> inline(input, inlined));
    }
    Rel copy = scan.cte().plan().duplicate();
    Map<Variable, Variable> copies = Lists.zip(scan.cte().plan().outputs(), copy.outputs());
    return new Project(
        copy, scan.outputs(), Lists.map(scan.sources(), each -> each.replace(copies)));
  }
}
