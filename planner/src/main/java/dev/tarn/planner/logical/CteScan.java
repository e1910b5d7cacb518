package dev.tarn.planner.logical;

import java.util.List;
import java.util.Set;

/** Reads a common table expression. */
public final class CteScan extends Rel {
  private final Cte cte;
  private final List<Variable> sources;

  /** A scan whose outputs are a new variable for each of the CTE's columns. */
  public CteScan(Cte cte, List<Variable> outputs) {
    this(cte, cte.columns(), outputs);
  }

  /** A scan of only some of the CTE's columns. */
  public CteScan(Cte cte, List<Variable> sources, List<Variable> outputs) {
    super(List.of(), outputs);
    this.sources = sources;
    this.cte = cte;
  }

  public Cte cte() {
    return cte;
  }

  /** The CTE's column for each output. */
  public List<Variable> sources() {
    return sources;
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
    return new CteScan(cte, sources, rewriter.variables(outputs()));
  }
}
