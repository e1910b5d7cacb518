package dev.tarn.exec.sort;

/**
 * Positions whose rows tie on all words before the one at {@code depth} of a key part, and are yet
 * to be ordered among themselves.
 *
 * @param side which of the sort's two arrays holds the entries
 * @param loaded whether the entries hold that word already
 */
record Span(int from, int to, int part, int depth, int side, boolean loaded) {
  int size() {
    return to - from;
  }

  /** Where one of {@code slices} equal slices starts. */
  int sliceStart(int slice, int slices) {
    return from + (int) ((long) size() * slice / slices);
  }
}
