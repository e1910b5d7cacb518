package dev.tarn.exec.expression;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;

/** Evaluates an {@link Expression.MayHold}. */
final class MayHoldNode implements Node {
  private final EvaluationScope scope;

  /** A scope of its own keeps other expressions from sharing a part that fails on these rows. */
  private final EvaluationScope inner;

  private final RowSet allRows;
  private final Node condition;
  private final Node always;

  MayHoldNode(Expression condition, EvaluationScope scope) {
    this.scope = scope;
    inner = scope.child();
    allRows = new RowSet(scope);
    this.condition = inner.node(condition);
    always = inner.node(Expression.Literal.TRUE);
  }

  @Override
  public Column evaluate() {
    allRows.fill(scope.size());
    allRows.bind(inner);
    try {
      return condition.evaluate();
    } catch (TarnException _) {
      return always.evaluate();
    }
  }
}
