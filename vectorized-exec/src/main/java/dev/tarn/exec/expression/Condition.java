package dev.tarn.exec.expression;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.exec.runtime.ExecutionSettings;

/** Finds the rows for which a boolean expression is true, for one thread. */
public final class Condition implements ScanFilter.Tester {
  public Condition(Expression expression, ExecutionSettings settings, Allocator memory) {}

  @Override
  public int select(Batch batch, int[] selected) {
    throw TarnException.unsupported("Selection");
  }
}
