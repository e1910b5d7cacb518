package dev.tarn.exec.window;

/** For each row of a batch, a range of the sorted rows: from a start to an end, exclusive. */
record Spans(int[] starts, int[] ends) {
  Spans(int capacity) {
    this(new int[capacity], new int[capacity]);
  }
}
