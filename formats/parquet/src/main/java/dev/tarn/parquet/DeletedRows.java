package dev.tarn.parquet;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.runtime.scan.RowWindow;
import dev.tarn.runtime.scan.Selection;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** Removes deleted rows from each window of a file. The windows must come in file order. */
final class DeletedRows {
  private final PrimitiveIterator.OfLong positions;
  private final long[] deleted = new long[Bitmaps.words(Batch.MAX_ROWS)];
  private long next = -1;

  DeletedRows(PrimitiveIterator.OfLong positions) {
    this.positions = positions;
  }

  /** Applies the deletes to a window whose row group starts at the position {@code groupStart}. */
  void apply(RowWindow window, long groupStart) {
    long start = groupStart + window.firstRow();
    Selection rows = window.selection();
    while (next < start) {
      advance();
    }
    if (next >= start + rows.span()) {
      return;
    }
    Arrays.fill(deleted, 0);
    for (; next < start + rows.span(); advance()) {
      int row = (int) (next - start);
      deleted[row >>> 6] |= 1L << row;
    }
    window.keep(survivors(deleted, rows.rows(), rows.count(), window.candidates()));
  }

  private void advance() {
    next = positions.hasNext() ? positions.nextLong() : Long.MAX_VALUE;
  }

  private static int survivors(long[] deleted, int[] rows, int count, int[] kept) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      kept[found] = i;
      found += (int) (~deleted[rows[i] >>> 6] >>> rows[i]) & 1;
    }
    return found;
  }
}
