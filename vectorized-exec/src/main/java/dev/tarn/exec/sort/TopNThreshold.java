package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.row.RowTable;
import java.lang.foreign.MemorySegment;

/** One thread's test for the rows that can no longer be among the first N. */
interface TopNThreshold {
  /**
   * Selects the rows of a batch in the {@link SortLayout} that may still be among the first.
   *
   * @return their number
   */
  int select(Batch batch, int[] selected);

  /**
   * Tightens the threshold. Each of the given rows is the N-th of its group, so later rows of that
   * group are not needed.
   *
   * @param lastRows 32-bit numbers of rows of the table, which is valid only during the call
   */
  void tighten(RowTable table, MemorySegment lastRows, int count);

  /** What {@link #select} does while there is no bound. */
  static int selectAll(Batch batch, int[] selected) {
    for (int i = 0; i < batch.size(); i++) {
      selected[i] = i;
    }
    return batch.size();
  }
}
