package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.List;

/** UNION, INTERSECT or EXCEPT of two or more inputs, from left to right. */
public final class SetOperation extends Rel {
  /** The three operators. */
  public enum Kind {
    UNION,
    INTERSECT,
    EXCEPT
  }

  private final Kind kind;
  private final boolean all;
  private final List<List<Variable>> columns;

  /**
   * A set operation.
   *
   * @param columns for each input, its column for each output, which has exactly the output's type
   * @param outputs new variables
   */
  public SetOperation(
      Kind kind,
      boolean all,
      List<Rel> inputs,
      List<List<Variable>> columns,
      List<Variable> outputs) {
    super(inputs, outputs);
    this.kind = kind;
    this.all = all;
    this.columns = columns;
  }

  public static SetOperation unionAll(
      List<Rel> inputs, List<List<Variable>> columns, List<Variable> outputs) {
    return new SetOperation(Kind.UNION, true, inputs, columns, outputs);
  }

  public Kind kind() {
    return kind;
  }

  public boolean all() {
    return all;
  }

  public boolean isUnionAll() {
    return kind == Kind.UNION && all;
  }

  public List<List<Variable>> columns() {
    return columns;
  }

  @Override
  public List<Variable> expressions() {
    List<Variable> read = new ArrayList<>();
    columns.forEach(read::addAll);
    return read;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new SetOperation(
        kind, all, inputs, Lists.map(columns, rewriter::variables), rewriter.variables(outputs()));
  }
}
