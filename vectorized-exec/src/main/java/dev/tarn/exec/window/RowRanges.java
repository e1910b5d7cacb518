package dev.tarn.exec.window;

/** For each row of a batch, a range of the sorted rows: from a start to an end, exclusive. */
record RowRanges(int[] starts, int[] ends) {
  RowRanges(int capacity) {
    this(new int[capacity], new int[capacity]);
  }
}
