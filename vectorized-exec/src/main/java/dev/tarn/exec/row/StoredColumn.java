package dev.tarn.exec.row;

import dev.tarn.api.column.Column;

/** One column of a {@link BatchStore}. */
sealed interface StoredColumn permits StoredSlots, StoredNested {
  /** Ends the current batch, and starts one with room for {@code capacity} rows. */
  void startBatch(int capacity);

  /** Copies rows to the current batch. */
  void append(Column column, int from, int count);

  Column read(int batch);
}
