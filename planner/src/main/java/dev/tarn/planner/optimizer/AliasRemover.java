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

/**
 * Reads a column itself wherever a projection only gave it a new name, so that subqueries and views
 * in FROM hide no table from the later passes.
 */
final class AliasRemover {
  private final Map<Variable, Variable> originals = new HashMap<>();
  private final Rewriter rewriter = Rewriter.renaming(this::original);

  private AliasRemover() {}

  static Rel run(Rel tree) {
    AliasRemover remover = new AliasRemover();
    Rel result = remover.remove(tree);
    List<Variable> sources = Lists.map(tree.outputs(), remover::original);
    return sources.equals(tree.outputs()) ? result : new Project(result, tree.outputs(), sources);
  }

  private Variable original(Variable variable) {
    return originals.getOrDefault(variable, variable);
  }

  private Rel remove(Rel node) {
    if (node.inputs().isEmpty()) {
      return node;
    }
    List<Rel> inputs = Lists.map(node.inputs(), this::remove);
    if (node instanceof Project project) {
      // A second copy of a column stays one: a grouping set may make only one of the two NULL.
      Set<Variable> taken = new HashSet<>(Lists.map(project.outputs(), this::original));
      for (int i = 0; i < project.outputs().size(); i++) {
        if (project.expressions().get(i) instanceof Variable source
            && taken.add(original(source))) {
          originals.put(project.outputs().get(i), original(source));
        }
      }
    }
    Rel renamed = node.rebuild(inputs, rewriter);
    return renamed instanceof Project && renamed.outputs().equals(renamed.expressions())
        ? renamed.input()
        : renamed;
  }
}
