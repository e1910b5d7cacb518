package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.Arrays;

/** Passes on the first {@code width} columns of the rows that a tester selects. */
public final class FilteringConsumer implements BatchConsumer {
  private final ScanFilter.Tester tester;
  private final BatchConsumer output;
  private final ColumnBuffer[] buffers;
  private final int[] selected;

  public FilteringConsumer(
      ScanFilter.Tester tester, int width, OperatorContext context, BatchConsumer output) {
    this.tester = tester;
    this.output = output;
    buffers = ColumnBuffer.array(context.memory(), width);
    selected = new int[context.batchSize()];
  }

  @Override
  public boolean push(Batch batch) {
    int count = tester.select(batch, selected);
    if (count == 0) {
      return true;
    }
    Column[] columns = Arrays.copyOf(batch.columns(), buffers.length);
    if (count < batch.size()) {
      Arrays.setAll(columns, i -> buffers[i].gather(batch.column(i), selected, count));
    }
    return output.push(new Batch(count, columns));
  }
}
