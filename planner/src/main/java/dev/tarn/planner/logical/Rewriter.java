package dev.tarn.planner.logical;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Rel#rebuild} does to a node's parts.
 *
 * @param onVariable applies to the variables that a node defines, and to its keys
 * @param onExpression applies wherever any expression may stand
 */
public record Rewriter(UnaryOperator<Variable> onVariable, UnaryOperator<Rex> onExpression) {
  static final Rewriter NONE = new Rewriter(UnaryOperator.identity(), UnaryOperator.identity());

  public static Rewriter renaming(UnaryOperator<Variable> renaming) {
    return new Rewriter(renaming, expression -> expression.substitute(renaming));
  }

  Variable variable(Variable variable) {
    return onVariable.apply(variable);
  }

  @Nullable Variable optional(@Nullable Variable variable) {
    return variable == null ? null : variable(variable);
  }

  List<Variable> variables(List<Variable> variables) {
    return this == NONE ? variables : Lists.map(variables, onVariable);
  }

  List<Rex> expressions(List<Rex> expressions) {
    return this == NONE ? expressions : Lists.map(expressions, onExpression);
  }

  List<OrderKey> order(List<OrderKey> keys) {
    return Lists.map(
        keys, key -> new OrderKey(variable(key.variable()), key.descending(), key.nullsFirst()));
  }
}
