package dev.tarn.planner.logical;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.expression.Expressions;
import dev.tarn.exec.runtime.ExecutionSettings;

/** Evaluates constant expressions with the executor's kernels. */
public record ConstantFolder(ExecutionSettings settings, Allocator memory) {
  /**
   * The expression as a literal. It stays as it is if it reads a column or is not deterministic,
   * and also if it fails: that error belongs to the first row that reaches it.
   */
  public Rex fold(Rex expression) {
    if (!(expression instanceof Call)
        || expression.contains(part -> part instanceof Variable || part instanceof Subquery)) {
      return expression;
    }
    return Expressions.fold(Rexes.lower(expression, _ -> 0), settings, memory)
        .<Rex>map(literal -> new Literal(expression.type(), literal.value()))
        .orElse(expression);
  }
}
