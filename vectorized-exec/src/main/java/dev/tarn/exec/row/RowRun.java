package dev.tarn.exec.row;

/** The rows of a store from {@code from} to {@code to}, exclusive. */
public record RowRun(BatchStore store, long from, long to) {
  /** All rows of a store. */
  public static RowRun of(BatchStore store) {
    return new RowRun(store, 0, store.rowCount());
  }
}
