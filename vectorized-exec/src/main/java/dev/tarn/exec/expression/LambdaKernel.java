package dev.tarn.exec.expression;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.list.Elements;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.memory.HeapSize;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Computes the body of an {@link Expression.Lambda} over batches of the lists' elements. */
final class LambdaKernel implements Kernel {
  private final boolean filters;
  private final Projector body;
  private final ColumnBuffer[] buffers;

  /** For each waiting element, its slot and the row of its list. */
  private final int[] slots = new int[Batch.MAX_ROWS];

  private final int[] owners = new int[Batch.MAX_ROWS];

  LambdaKernel(Expression.Lambda lambda, KernelContext context) {
    context.memory().chargePlan(2 * HeapSize.intArray(Batch.MAX_ROWS));
    filters = lambda.filters();
    body = new Projector(List.of(lambda.body()), context.settings(), context.memory());
    buffers = ColumnBuffer.array(context.memory(), lambda.arguments().size() + 1);
  }

  @Override
  public Column apply(KernelContext context) {
    Column lists = context.flat(0);
    ColumnBuilder results = context.builder();
    MemorySegment positions = buffers[1].values(Layout.LONG, Batch.MAX_ROWS);
    int count = 0;
    for (int row = 0; row < context.size(); row++) {
      Elements elements = Elements.of(lists, row);
      for (int index = 0; index < elements.size(); index++) {
        slots[count] = elements.offset() + index;
        owners[count] = row;
        Slots.setLong(positions, count, index + 1L);
        if (++count == slots.length) {
          compute(context, positions, count, results);
          count = 0;
        }
      }
    }
    if (count > 0) {
      compute(context, positions, count, results);
    }
    endListsBefore(context.size(), lists, results);
    return results.build();
  }

  private void compute(
      KernelContext context, MemorySegment positions, int count, ColumnBuilder results) {
    Column lists = context.argument(0);
    Column[] inputs = new Column[buffers.length];
    inputs[0] = buffers[0].gather(lists.children().getFirst(), slots, count);
    inputs[1] = Column.flat(ScalarType.BIGINT, Layout.LONG, count, positions, null);
    for (int i = 2; i < inputs.length; i++) {
      inputs[i] = buffers[i].gather(context.argument(i - 1), owners, count);
    }
    Column values = body.project(new Batch(count, inputs)).column(0);
    for (int i = 0; i < count; i++) {
      endListsBefore(owners[i], lists, results);
      if (!filters) {
        results.child(0).append(values, i);
      } else if (!values.isNull(i) && Slots.getLong(values.base().values(), values.slot(i)) != 0) {
        results.child(0).append(inputs[0], i);
      }
    }
  }

  private static void endListsBefore(int row, Column lists, ColumnBuilder results) {
    while (results.size() < row) {
      if (lists.isNull(results.size())) {
        results.appendNull();
      } else {
        results.endNested();
      }
    }
  }
}
