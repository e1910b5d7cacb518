package dev.tarn.planner.logical;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Computes one expression for each output. An output is either a new variable, or an input column
 * that is passed through as its own expression.
 */
public final class Project extends Rel {
  private final List<Rex> expressions;

  public Project(Rel input, List<Variable> outputs, List<? extends Rex> expressions) {
    super(List.of(input), outputs);
    this.expressions = Collections.unmodifiableList(expressions);
  }

  /** Returns exactly these columns of the input. */
  public static Rel keep(Rel input, List<Variable> columns) {
    return input.outputs().equals(columns) ? input : new Project(input, columns, columns);
  }

  /** Returns the input's columns and then some new ones. */
  public static Rel extend(Rel input, List<Variable> added, List<? extends Rex> expressions) {
    return added.isEmpty()
        ? input
        : new Project(
            input,
            Lists.concat(input.outputs(), added),
            Lists.<Rex>concat(input.outputs(), expressions));
  }

  /** Returns the input's columns, and NULL for some others. */
  public static Rel padded(Rel input, List<Variable> absent) {
    return extend(input, absent, Lists.map(absent, column -> Literal.nullOf(column.type())));
  }

  /**
   * Returns this projection on another input, with some more of that input's columns passed
   * through.
   */
  public Project alsoKeeping(Rel newInput, Collection<Variable> more) {
    List<Variable> added =
        Lists.filter(new LinkedHashSet<>(more), column -> !outputSet().contains(column));
    return new Project(
        newInput, Lists.concat(outputs(), added), Lists.<Rex>concat(expressions, added));
  }

  /** The expression of each output. */
  public Map<Variable, Rex> definitions() {
    return Lists.zip(outputs(), expressions);
  }

  @Override
  public List<Rex> expressions() {
    return expressions;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Project(
        inputs.getFirst(), rewriter.variables(outputs()), rewriter.expressions(expressions));
  }
}
