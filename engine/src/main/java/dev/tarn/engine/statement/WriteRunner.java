package dev.tarn.engine.statement;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.exec.runtime.Execution;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.write.WriteOperator;
import dev.tarn.storage.remote.Traffic;
import java.util.function.Function;

/** Runs a query into a table or a file. */
final class WriteRunner {
  private WriteRunner() {}

  /**
   * Begins a write, runs a plan into it, and commits it on the caller's thread, so that cancelling
   * cannot hide a commit.
   *
   * @param partRows about how many rows one worker encodes together, as in a row group
   * @return the count of the plan's rows
   */
  static long run(
      StatementContext context,
      Function<Allocator, TableWrite> begin,
      Operator rows,
      WriteRequest.Kind kind,
      long partRows) {
    try (Allocator memory = context.pool().newAllocator("The write");
        TableWrite write = new Traffic(context::checkCancelled).during(() -> begin.apply(memory))) {
      long count = 0;
      try (Execution execution =
          context.start(new WriteOperator(rows, write, kind, partRows), false)) {
        for (Batch batch = execution.next(); batch != null; batch = execution.next()) {
          count = Slots.getLong(batch.column(0).values(), 0);
        }
      }
      write.commit();
      return count;
    }
  }
}
