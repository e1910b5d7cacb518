package dev.tarn.planner.logical;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Computes one expression for each output. An output is new, or its own expression. */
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

  /** The expression of each output. */
  public Map<Variable, Rex> definitions() {
    Map<Variable, Rex> definitions = new LinkedHashMap<>();
    for (int i = 0; i < expressions.size(); i++) {
      definitions.put(outputs().get(i), expressions.get(i));
    }
    return definitions;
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
