package dev.tarn.exec.hash;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * A set of rows, used to find the rows that were not seen before. NULLs equal each other. It is for
 * one thread.
 */
public final class DistinctRows {
  private final LookupArrays scratch = new LookupArrays(Batch.MAX_ROWS);
  private final RowEncoder encoder;
  private final GroupTable table;

  public DistinctRows(List<Type> types, Allocator memory) {
    RowLayout layout = RowLayout.ofKeys(types);
    encoder = new RowEncoder(layout, memory);
    table = new GroupTable(layout, 0, new StateHeap(memory), scratch, memory);
  }

  /** Lists in ascending order the rows that equal no earlier one, and returns their number. */
  public int selectNew(Batch batch, int[] selected) {
    int before = table.size();
    table.find(encoder.encodeKeys(batch.columns(), batch.size(), scratch.words), scratch.groups);
    int[] firstRows = scratch.chosen;
    for (int row = batch.size() - 1; row >= 0; row--) {
      if (scratch.groups[row] >= before) {
        firstRows[scratch.groups[row] - before] = row;
      }
    }
    int count = table.size() - before;
    System.arraycopy(firstRows, 0, selected, 0, count);
    Arrays.sort(selected, 0, count);
    return count;
  }
}
