package dev.tarn.planner.binder.query;

import dev.tarn.api.TarnException;
import dev.tarn.planner.binder.collector.ColumnLabels;
import dev.tarn.planner.binder.scope.NamedColumn;
import dev.tarn.planner.binder.scope.SelectItem;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Builds the projection for a select list, with any extra columns that ORDER BY and DISTINCT ON
 * need.
 */
final class ProjectionBuilder {
  private final Rel input;
  private final UnaryOperator<Rex> rewrite;
  private final Map<Variable, Rex> definitions = new LinkedHashMap<>();
  private final Map<Rex, Variable> variables = new HashMap<>();

  /**
   * Starts a projection of a plan. {@code rewrite} makes an expression read that plan's outputs.
   */
  ProjectionBuilder(Rel input, UnaryOperator<Rex> rewrite) {
    this.input = input;
    this.rewrite = rewrite;
  }

  /** Adds an output. Each output gets its own variable, even if its expression occurs twice. */
  NamedColumn add(SelectItem entry) {
    Variable variable = define(rewrite.apply(entry.expression()), entry.name());
    return new NamedColumn(entry.name(), entry.otherName(), variable);
  }

  /** The output that holds an expression, which is added if there is none. */
  Variable variable(Rex expression) {
    Rex rewritten = rewrite.apply(expression);
    Variable known = variables.get(rewritten);
    return known != null ? known : define(rewritten, ColumnLabels.of(rewritten));
  }

  private Variable define(Rex expression, String name) {
    Variable variable =
        expression instanceof Variable own
                && input.outputSet().contains(own)
                && !definitions.containsKey(own)
            ? own
            : new Variable(name, expression.type());
    definitions.put(variable, expression);
    variables.putIfAbsent(expression, variable);
    return variable;
  }

  Rel build() {
    return definitions.keySet().equals(input.outputSet())
        ? input
        : new Project(input, List.copyOf(definitions.keySet()), List.copyOf(definitions.values()));
  }

  /**
   * Starts a second projection, above a plan that returns only this projection's outputs. It keeps
   * all of them.
   *
   * @param unavailable the error for an expression that cannot be computed from them
   */
  ProjectionBuilder above(Rel plan, Supplier<TarnException> unavailable) {
    ProjectionBuilder above =
        new ProjectionBuilder(
            plan,
            expression -> {
              Rex replaced = replaceOutputs(rewrite.apply(expression));
              for (Variable read : replaced.variables()) {
                if (input.outputSet().contains(read) && !definitions.containsKey(read)) {
                  throw unavailable.get();
                }
              }
              return replaced;
            });
    plan.outputs().forEach(output -> above.define(output, output.name()));
    return above;
  }

  private Rex replaceOutputs(Rex expression) {
    Variable output = expression instanceof Literal ? null : variables.get(expression);
    return output != null ? output : expression.mapOperands(this::replaceOutputs);
  }
}
