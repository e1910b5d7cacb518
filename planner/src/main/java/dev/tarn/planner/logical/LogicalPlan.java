package dev.tarn.planner.logical;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A query's tree, and through its scans the trees of the CTEs that it shares.
 *
 * @param columns the result's columns, which every rewrite of the root must still return
 */
public record LogicalPlan(Rel root, List<Variable> columns) {
  public LogicalPlan withRoot(Rel newRoot) {
    return new LogicalPlan(newRoot, columns);
  }

  /** The CTEs, each before those that it reads. */
  public List<Cte> ctes() {
    LinkedHashSet<Cte> found = new LinkedHashSet<>();
    addCtes(root, found);
    return List.copyOf(found.reversed());
  }

  /** The plans of the CTEs, and then the root. */
  public List<Rel> trees() {
    return Lists.append(Lists.map(ctes(), Cte::plan), root);
  }

  private static void addCtes(Rel tree, Set<Cte> found) {
    for (Rel node : tree.nodes()) {
      if (node instanceof CteScan scan && !found.contains(scan.cte())) {
        addCtes(scan.cte().plan(), found);
        found.add(scan.cte());
      }
    }
  }

  /** Rewrites each tree, after the CTEs that it reads. */
  public LogicalPlan mapTrees(UnaryOperator<Rel> rewrite) {
    for (Cte cte : ctes().reversed()) {
      cte.redefine(rewrite.apply(cte.plan()));
    }
    return withRoot(rewrite.apply(root));
  }
}
