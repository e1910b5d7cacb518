package dev.tarn.exec.relational;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OneInputOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * At most {@code limit} rows after the first {@code offset}, in the order of the input's morsels.
 * It stops the input once it has them.
 */
public record LimitOperator(Operator input, long limit, long offset) implements OneInputOperator {
  @Override
  public String name() {
    return "Limit";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    if (limit > 0) {
      context.run(input, List.of(), new Counter(context.memory(), output).pipeline);
    }
  }

  /**
   * Only the worker with the earliest unfinished morsel changes the counts, so they need no lock.
   */
  private final class Counter {
    private final Pipeline pipeline;
    private final ColumnBuffer[] buffers;
    private long toSkip = offset;
    private long toTake = limit;

    Counter(Allocator memory, Pipeline output) {
      buffers = ColumnBuffer.array(memory, types().size());
      pipeline = output.prepend((worker, rest) -> batch -> push(worker, batch, rest));
    }

    private boolean push(Worker worker, Batch batch, BatchConsumer rest) {
      worker.awaitTurn();
      int skipped = (int) Math.min(toSkip, batch.size());
      int taken = (int) Math.min(toTake, batch.size() - skipped);
      toSkip -= skipped;
      toTake -= taken;
      boolean wanted = taken == 0 || rest.push(slice(batch, skipped, taken));
      if (toTake == 0) {
        pipeline.satisfy();
      }
      return wanted && toTake > 0;
    }

    private Batch slice(Batch batch, int from, int count) {
      if (from == 0) {
        return batch.head(count);
      }
      int[] rows = IntStream.range(from, from + count).toArray();
      Column[] columns = new Column[buffers.length];
      Arrays.setAll(columns, i -> buffers[i].gather(batch.column(i), rows, count));
      return new Batch(count, columns);
    }
  }
}
