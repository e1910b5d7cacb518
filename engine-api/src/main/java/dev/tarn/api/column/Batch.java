package dev.tarn.api.column;

import java.util.Arrays;

/**
 * Up to {@link #MAX_ROWS} rows, stored as columns of equal size. A batch's memory is reused for the
 * next batch, so code that keeps values must copy them.
 */
public record Batch(int size, Column[] columns) {
  /** The most rows in any batch. A batch of 8-byte columns stays in the processor's cache. */
  public static final int MAX_ROWS = 4096;

  public static Batch of(int size, Column... columns) {
    return new Batch(size, columns);
  }

  public Column column(int index) {
    return columns[index];
  }

  /** The first {@code rows} rows. */
  public Batch head(int rows) {
    Column[] heads = new Column[columns.length];
    Arrays.setAll(heads, i -> columns[i].head(rows));
    return new Batch(rows, heads);
  }
}
