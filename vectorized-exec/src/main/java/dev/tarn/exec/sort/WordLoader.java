package dev.tarn.exec.sort;

/**
 * Loads key words for the rows of one span, which are given by their indexes in the span. Reading a
 * string costs two cache misses, so it loads several words of each string at once and caches the
 * later ones.
 */
final class WordLoader {
  private static final int WORDS_PER_LOAD = 5;

  private final int[] spanRows;
  private final int[] rows;
  private final int[] cacheOffsets;
  private long[] cached = {};
  private int cachedFrom;
  private int cachedTo;

  /** {@code spanRows} has the row of the table for each index. */
  WordLoader(int[] spanRows) {
    this.spanRows = spanRows;
    rows = new int[spanRows.length];
    cacheOffsets = new int[spanRows.length];
  }

  /**
   * Clears the cached words. Until the next call, all loads must be for the same key part, at
   * increasing depths, and for no rows that the load before did not have.
   */
  void restart() {
    cachedTo = 0;
  }

  void load(KeyPart part, int[] indexes, int count, int depth, long[] words) {
    if (!(part instanceof TextPart text)) {
      part.load(rowsOf(indexes, count), count, depth, words);
      return;
    }
    if (depth >= cachedTo) {
      fillCache(text, indexes, count, depth);
    }
    for (int i = 0; i < count; i++) {
      words[i] = cached[cacheOffsets[indexes[i]] + depth - cachedFrom];
    }
  }

  private void fillCache(TextPart text, int[] indexes, int count, int depth) {
    if (cached.length == 0) {
      cached = new long[WORDS_PER_LOAD * spanRows.length];
    }
    text.loadSeveral(rowsOf(indexes, count), count, depth, WORDS_PER_LOAD, cached);
    for (int i = 0; i < count; i++) {
      cacheOffsets[indexes[i]] = i * WORDS_PER_LOAD;
    }
    cachedFrom = depth;
    cachedTo = depth + WORDS_PER_LOAD;
  }

  private int[] rowsOf(int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = spanRows[indexes[i]];
    }
    return rows;
  }
}
