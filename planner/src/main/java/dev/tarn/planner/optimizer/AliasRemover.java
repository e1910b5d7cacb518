package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rewriter;
import dev.tarn.planner.logical.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Removes the projections that only rename columns, so that later passes can see the tables inside
 * subqueries and views.
 */
final class AliasRemover {
  private final Map<Variable, Variable> originals = new HashMap<>();
  private final Set<Variable> scanned = new HashSet<>();

  /**
   * The outermost alias of each computed column. It is more informative in EXPLAIN than the name
   * from the binder.
   */
  private final Map<Variable, Variable> bestNames = new HashMap<>();

  private final Rewriter rewriter = Rewriter.renaming(this::original);

  private AliasRemover() {}

  static Rel run(Rel tree) {
    AliasRemover remover = new AliasRemover();
    UnaryOperator<Variable> bestName = column -> remover.bestNames.getOrDefault(column, column);
    Rel result = remover.remove(tree).renameAll(bestName);
    List<Variable> sources =
        Lists.map(tree.outputs(), column -> bestName.apply(remover.original(column)));
    return sources.equals(tree.outputs()) ? result : new Project(result, tree.outputs(), sources);
  }

  private Variable original(Variable variable) {
    return originals.getOrDefault(variable, variable);
  }

  private Rel remove(Rel node) {
    if (node.inputs().isEmpty()) {
      scanned.addAll(node.outputs());
      return node;
    }
    List<Rel> inputs = Lists.map(node.inputs(), this::remove);
    if (node instanceof Project project) {
      // If a column is selected twice, the second copy stays a separate variable, because a
      // grouping set may make only one of the two NULL.
      Set<Variable> taken = new HashSet<>(Lists.map(project.outputs(), this::original));
      for (int i = 0; i < project.outputs().size(); i++) {
        if (project.expressions().get(i) instanceof Variable source
            && taken.add(original(source))) {
          originals.put(project.outputs().get(i), original(source));
          if (!scanned.contains(original(source))) {
            bestNames.put(original(source), project.outputs().get(i));
          }
        }
      }
    }
    Rel renamed = node.rebuild(inputs, rewriter);
    return renamed instanceof Project && renamed.outputs().equals(renamed.expressions())
        ? renamed.input()
        : renamed;
  }
}
