package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.row.RowTable;
import java.lang.foreign.MemorySegment;

/** What a top-N knows about the rows that can no longer make it, as one thread sees it. */
interface TopNThreshold {
  /**
   * Selects the rows of a batch in the {@link SortLayout} that may still be among the first.
   *
   * @return their number
   */
  int select(Batch batch, int[] selected);

  /**
   * Learns that the groups of some rows have enough rows up to and including those.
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
