package dev.tarn.planner.logical;

import java.util.List;

/** A query that any number of {@link CteScan}s read. It equals only itself. */
public final class Cte {
  /** Whether the query is computed once for all readers. */
  public enum Materialization {
    ALWAYS,
    NEVER,
    /** The optimizer decides. */
    DEFAULT
  }

  private final String name;
  private Rel plan;
  private final List<Variable> columns;
  private final Materialization materialization;

  /**
   * A common table expression.
   *
   * @param columns outputs of the plan, possibly repeated
   */
  public Cte(String name, Rel plan, List<Variable> columns, Materialization materialization) {
    this.name = name;
    this.plan = plan;
    this.columns = columns;
    this.materialization = materialization;
  }

  public String name() {
    return name;
  }

  public Rel plan() {
    return plan;
  }

  public List<Variable> columns() {
    return columns;
  }

  public Materialization materialization() {
    return materialization;
  }

  /** Gives all readers an equivalent plan, which returns at least the columns that they read. */
  public void redefine(Rel newPlan) {
    plan = newPlan;
  }
}
