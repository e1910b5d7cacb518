package dev.tarn.exec.expression;

import dev.tarn.api.column.Column;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** COALESCE. Each argument sees the rows that are still NULL, and replaces them. */
final class CoalesceNode implements Node {
  private final EvaluationScope scope;
  private final List<EvaluationScope> scopes = new ArrayList<>();
  private final List<Node> arguments = new ArrayList<>();
  private final RowSet missing;
  private final ColumnBuffer flat;
  private final ColumnMerger merger;

  CoalesceNode(Expression.Coalesce expression, EvaluationScope scope) {
    this.scope = scope;
    missing = new RowSet(scope);
    for (Expression argument : expression.arguments()) {
      scopes.add(scopes.isEmpty() ? scope : scope.child());
      arguments.add(scopes.getLast().node(argument));
    }
    flat = new ColumnBuffer(scope.memory());
    merger = new ColumnMerger(expression.type(), scope.memory());
  }

  @Override
  public Column evaluate() {
    missing.fill(scope.size());
    merger.start(scope.size());
    for (int i = 0; i < arguments.size(); i++) {
      if (i > 0) {
        missing.bind(scopes.get(i));
      }
      Column values = arguments.get(i).evaluate();
      merger.add(values, missing.rows());
      MemorySegment validity = values.mayHaveNulls() ? flat.flatten(values).validity() : null;
      if (validity == null) {
        break;
      }
      missing.take(selected -> Selections.ofBits(validity, true, values.size(), selected));
      if (missing.count() == 0) {
        break;
      }
    }
    return merger.finish();
  }
}
