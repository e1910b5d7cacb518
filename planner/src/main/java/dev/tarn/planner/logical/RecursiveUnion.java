package dev.tarn.planner.logical;

import java.util.List;

/**
 * The body of a recursive CTE: the anchor's rows, and then the step's rows for as long as there are
 * new ones. The step reads the last round's rows with {@link WorkingTableScan}s of the same key.
 */
public final class RecursiveUnion extends Rel {
  private final Object key;
  private final boolean all;
  private final List<List<Variable>> columns;

  /**
   * A recursion.
   *
   * @param inputs the anchor and the step
   * @param columns as for a {@link SetOperation}
   */
  public RecursiveUnion(
      Object key,
      boolean all,
      List<Rel> inputs,
      List<List<Variable>> columns,
      List<Variable> outputs) {
    super(inputs, outputs);
    this.key = key;
    this.all = all;
    this.columns = columns;
  }

  public Object key() {
    return key;
  }

  public boolean all() {
    return all;
  }

  public List<List<Variable>> columns() {
    return columns;
  }

  @Override
  public List<Variable> expressions() {
    return Lists.concat(columns.get(0), columns.get(1));
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new RecursiveUnion(
        key, all, inputs, Lists.map(columns, rewriter::variables), rewriter.variables(outputs()));
  }
}
