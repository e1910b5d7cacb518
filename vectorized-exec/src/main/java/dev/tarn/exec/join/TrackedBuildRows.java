package dev.tarn.exec.join;

import dev.tarn.api.column.Slots;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.lang.foreign.MemorySegment;

/**
 * The build rows that a join outputs without a probe row, such as the unmatched rows of an outer
 * join. They are known once all probe rows have been seen.
 */
record TrackedBuildRows(JoinShape shape, JoinTable table, OperatorContext context)
    implements Source {
  private static final int MORSEL_ROWS = 1 << 16;

  @Override
  public int morselCount() {
    return Math.ceilDiv(table.rowCount(), MORSEL_ROWS);
  }

  @Override
  public Producer newProducer(Worker worker) {
    RowStates rows = new RowStates(shape.kind, context);
    JoinColumns columns = new JoinColumns(shape.outputs, table, context.memory());
    return (morsel, output) -> {
      int end = Math.min(table.rowCount(), (morsel + 1) * MORSEL_ROWS);
      for (int first = morsel * MORSEL_ROWS; first < end; first += context.batchSize()) {
        int size = Math.min(end - first, context.batchSize());
        MemorySegment.copy(table.states(), Slots.BYTE, first, rows.states, 0, size);
        int count = rows.select(size);
        for (int i = 0; i < count; i++) {
          rows.selected[i] += first;
        }
        if (count > 0
            && !output.push(columns.ofBuildRows(rows.selected, count, rows.mark(count)))) {
          return false;
        }
      }
      return true;
    };
  }
}
