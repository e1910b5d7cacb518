package dev.tarn.planner.logical;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a projection that adds computed columns to an input, for the nodes that take only
 * variables as keys or arguments.
 */
public final class ExtraColumns {
  private final Rel input;
  private final Map<Rex, Variable> added = new LinkedHashMap<>();

  public ExtraColumns(Rel input) {
    this.input = input;
  }

  /** The output of {@link #build()} that holds an expression. Equal expressions share one. */
  public Variable variable(Rex expression, String name) {
    if (expression instanceof Variable variable && input.outputSet().contains(variable)) {
      return variable;
    }
    return added.computeIfAbsent(expression, _ -> new Variable(name, expression.type()));
  }

  /** As {@link #variable}, but a literal stays a literal. */
  public Rex argument(Rex expression, String name) {
    return expression instanceof Literal ? expression : variable(expression, name);
  }

  /** Builds an aggregate call over expressions, with a FILTER for the given conditions. */
  public Measure measure(
      Variable result, String function, List<Rex> arguments, List<Rex> conditions) {
    Variable filter = conditions.isEmpty() ? null : variable(Rexes.and(conditions), "condition");
    return new Measure(
        result,
        function,
        Lists.map(arguments, each -> argument(each, "expression")),
        false,
        filter,
        List.of());
  }

  public Rel build() {
    return Project.extend(input, List.copyOf(added.values()), List.copyOf(added.keySet()));
  }
}
