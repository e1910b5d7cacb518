package dev.tarn.exec.expression;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.runtime.ExecutionSettings;
import java.util.List;

/** Computes expressions over batches, for one thread. */
@SuppressWarnings("DoNotCallSuggester")
public final class Projector {
  public Projector(List<Expression> expressions, ExecutionSettings settings, Allocator memory) {}

  /** A column for each expression, valid until the next call and while the input is. */
  public Batch project(Batch input) {
    throw TarnException.unsupported("Projection");
  }
}
