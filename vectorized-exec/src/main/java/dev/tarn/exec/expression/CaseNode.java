package dev.tarn.exec.expression;

import dev.tarn.api.column.Column;
import java.util.ArrayList;
import java.util.List;

/** CASE. Each condition sees the rows that are left, and each result only its own rows. */
final class CaseNode implements Node {
  private record Branch(
      EvaluationScope testScope, RowFilter test, EvaluationScope resultScope, Node result) {}

  private final EvaluationScope scope;
  private final List<Branch> branches = new ArrayList<>();
  private final EvaluationScope elseScope;
  private final Node otherwise;
  private final RowSet left;
  private final ColumnMerger merger;

  CaseNode(Expression.Case expression, EvaluationScope scope) {
    this.scope = scope;
    left = new RowSet(scope);
    List<Expression> arguments = expression.arguments();
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      EvaluationScope testScope = i == 0 ? scope : scope.child();
      RowFilter test = FilterCompiler.compile(arguments.get(i), true, testScope);
      EvaluationScope resultScope = scope.child();
      branches.add(
          new Branch(testScope, test, resultScope, resultScope.node(arguments.get(i + 1))));
    }
    elseScope = scope.child();
    otherwise = elseScope.node(arguments.getLast());
    merger = new ColumnMerger(expression.type(), scope.memory());
  }

  @Override
  public Column evaluate() {
    left.fill(scope.size());
    merger.start(scope.size());
    for (int i = 0; i < branches.size() && left.count() > 0; i++) {
      Branch branch = branches.get(i);
      if (i > 0) {
        left.bind(branch.testScope);
      }
      int count = left.take(branch.test);
      if (count > 0) {
        branch.resultScope.bind(left.taken(), count);
        merger.add(branch.result.evaluate(), left.taken());
      }
    }
    if (left.count() > 0 || scope.size() == 0) {
      left.bind(elseScope);
      merger.add(otherwise.evaluate(), left.rows());
    }
    return merger.finish();
  }
}
