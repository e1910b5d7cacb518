package dev.tarn.planner.logical;

import java.util.List;
import java.util.Set;

/** Reads a common table expression. */
public final class CteScan extends Rel {
  private final Cte cte;

  /** A scan whose outputs are a new variable for each of the CTE's columns. */
  public CteScan(Cte cte, List<Variable> outputs) {
    super(List.of(), outputs);
    this.cte = cte;
  }

  public Cte cte() {
    return cte;
  }

  @Override
  public List<Rex> expressions() {
    return List.of();
  }

  @Override
  void collectReferences(Set<Variable> found) {
    found.addAll(cte.plan().outerReferences());
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new CteScan(cte, rewriter.variables(outputs()));
  }
}
