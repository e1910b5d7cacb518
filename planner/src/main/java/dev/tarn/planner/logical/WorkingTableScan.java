package dev.tarn.planner.logical;

import java.util.List;

/** Reads the rows of the last round of the enclosing {@link RecursiveUnion} with the same key. */
public final class WorkingTableScan extends Rel {
  private final Object key;

  /** A scan whose outputs are a new variable for each of the recursion's columns. */
  public WorkingTableScan(Object key, List<Variable> outputs) {
    super(List.of(), outputs);
    this.key = key;
  }

  public Object key() {
    return key;
  }

  @Override
  public List<Rex> expressions() {
    return List.of();
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new WorkingTableScan(key, rewriter.variables(outputs()));
  }
}
