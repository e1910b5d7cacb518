package dev.tarn.exec.sort;

/**
 * A range of positions that the radix sort still has to sort. Its rows are equal in all key words
 * before the word at {@code depth} of the key part {@code part}.
 *
 * @param side which of the sort's two arrays holds the entries
 * @param loaded whether the entries hold that word already
 */
record UnsortedSpan(int from, int to, int part, int depth, int side, boolean loaded) {
  int size() {
    return to - from;
  }

  /** Where one of {@code slices} equal slices starts. */
  int sliceStart(int slice, int slices) {
    return from + (int) ((long) size() * slice / slices);
  }
}
