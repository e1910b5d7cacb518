package dev.tarn.exec.expression;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.runtime.ExecutionSettings;
import java.util.List;

/** Computes expressions over batches, for one thread. */
public final class Projector {
  private final EvaluationScope scope;
  private final List<Node> nodes;

  public Projector(List<Expression> expressions, ExecutionSettings settings, Allocator memory) {
    scope = new EvaluationScope(settings, memory);
    nodes = expressions.stream().map(Normalizer::normalize).map(scope::node).toList();
  }

  /** A column for each expression, valid until the next call and while the input is. */
  public Batch project(Batch input) {
    scope.bind(input);
    Column[] columns = new Column[nodes.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = nodes.get(i).evaluate();
    }
    return new Batch(input.size(), columns);
  }
}
