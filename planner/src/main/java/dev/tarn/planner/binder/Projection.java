package dev.tarn.planner.binder;

import dev.tarn.api.TarnException;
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

/** Collects the outputs of a select list, and the keys that are needed beside them. */
final class Projection {
  private final Rel input;
  private final UnaryOperator<Rex> lift;
  private final Map<Variable, Rex> definitions = new LinkedHashMap<>();
  private final Map<Rex, Variable> variables = new HashMap<>();

  /** A projection of a plan, over which {@code lift} rewrites expressions. */
  Projection(Rel input, UnaryOperator<Rex> lift) {
    this.input = input;
    this.lift = lift;
  }

  /** Adds an output. Each is a variable of its own, even if its expression is a repeat. */
  NamedColumn add(SelectList.Entry entry) {
    Variable variable = define(lift.apply(entry.expression()), entry.name());
    return new NamedColumn(entry.name(), entry.otherName(), variable);
  }

  /** The output that holds an expression, which is added if there is none. */
  Variable variable(Rex expression) {
    Rex lifted = lift.apply(expression);
    Variable known = variables.get(lifted);
    return known != null ? known : define(lifted, Labels.of(lifted));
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
   * A projection of a plan that has only this one's outputs, and keeps them.
   *
   * @param unavailable the error for an expression that cannot be computed from them
   */
  Projection above(Rel plan, Supplier<TarnException> unavailable) {
    Projection above =
        new Projection(
            plan,
            expression -> {
              Rex replaced = replaceOutputs(lift.apply(expression));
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
