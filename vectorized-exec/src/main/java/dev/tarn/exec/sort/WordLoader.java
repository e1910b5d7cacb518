package dev.tarn.exec.sort;

/**
 * Loads key words for the rows of one span, which it knows by their index in the span. Reaching a
 * string costs two cache misses, so it reads several of its words at once and keeps the later ones.
 */
final class WordLoader {
  private static final int AHEAD = 5;

  private final int[] spanRows;
  private final int[] rows;
  private final int[] places;
  private long[] kept = {};
  private int keptFrom;
  private int keptTo;

  /** {@code spanRows} has the row of the table for each index. */
  WordLoader(int[] spanRows) {
    this.spanRows = spanRows;
    rows = new int[spanRows.length];
    places = new int[spanRows.length];
  }

  /**
   * Forgets the kept words. Until the next call, each load is of one part, deeper, and of no new
   * rows.
   */
  void restart() {
    keptTo = 0;
  }

  void load(KeyPart part, int[] indexes, int count, int depth, long[] words) {
    if (!(part instanceof TextPart text)) {
      part.load(rowsOf(indexes, count), count, depth, words);
      return;
    }
    if (depth >= keptTo) {
      keep(text, indexes, count, depth);
    }
    for (int i = 0; i < count; i++) {
      words[i] = kept[places[indexes[i]] + depth - keptFrom];
    }
  }

  private void keep(TextPart text, int[] indexes, int count, int depth) {
    if (kept.length == 0) {
      kept = new long[AHEAD * spanRows.length];
    }
    text.loadSeveral(rowsOf(indexes, count), count, depth, AHEAD, kept);
    for (int i = 0; i < count; i++) {
      places[indexes[i]] = i * AHEAD;
    }
    keptFrom = depth;
    keptTo = depth + AHEAD;
  }

  private int[] rowsOf(int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = spanRows[indexes[i]];
    }
    return rows;
  }
}
