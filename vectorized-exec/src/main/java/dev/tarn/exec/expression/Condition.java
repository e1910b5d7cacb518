package dev.tarn.exec.expression;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.exec.runtime.ExecutionSettings;

/** Finds the rows for which a boolean expression is true, for one thread. */
public final class Condition implements ScanFilter.Tester {
  private final EvaluationScope scope;
  private final RowFilter filter;

  public Condition(Expression expression, ExecutionSettings settings, Allocator memory) {
    scope = new EvaluationScope(settings, memory);
    filter = FilterCompiler.compile(Normalizer.normalize(expression), true, scope);
  }

  @Override
  public int select(Batch batch, int[] selected) {
    scope.bind(batch);
    return batch.size() == 0 ? 0 : filter.select(selected);
  }
}
