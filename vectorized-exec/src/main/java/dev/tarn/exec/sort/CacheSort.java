package dev.tarn.exec.sort;

import dev.tarn.api.column.Slots;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Finishes the sort of spans that fit the processor's cache, for one thread.
 *
 * <p>It works in rounds: load the next word of every row that still ties with a neighbour, sort
 * each run of ties by it, and note the runs that remain. One load serves all runs, however short,
 * so its cache misses overlap.
 */
final class CacheSort {
  static final int MAX_ROWS = 1 << 14;

  private final List<KeyPart> parts;
  private final RowOrder order;
  private final Workers workers;
  private final int[] spanRows;
  private final WordLoader loader;

  /** For each position, an index into {@link #spanRows}. */
  private final int[] sorted;

  private final byte[] boundaries;
  private final int[] rows;
  private final long[] words;
  private final WordSort wordSort;
  private Runs current;
  private Runs nextWord;
  private Runs nextPart;

  /** Ranges of positions within the span. */
  private static final class Runs {
    final int[] bounds;
    int length;

    Runs(int rows) {
      bounds = new int[rows + 2];
    }

    void add(int from, int to) {
      bounds[length++] = from;
      bounds[length++] = to;
    }
  }

  CacheSort(List<KeyPart> parts, RowOrder order, int capacity, Workers workers) {
    this.parts = parts;
    this.order = order;
    this.workers = workers;
    spanRows = new int[capacity];
    loader = new WordLoader(spanRows);
    sorted = new int[capacity];
    boundaries = new byte[capacity];
    rows = new int[capacity];
    words = new long[capacity];
    wordSort = new WordSort(words, rows);
    current = new Runs(capacity);
    nextWord = new Runs(capacity);
    nextPart = new Runs(capacity);
  }

  /** Sorts a table that has exactly this object's capacity. */
  void sortAll() {
    Arrays.setAll(spanRows, row -> row);
    finish(new UnsortedSpan(0, sorted.length, 0, 0, 0, false));
  }

  void sort(UnsortedSpan span, MemorySegment entries) {
    SortEntries.readRows(entries, span.from(), span.size(), spanRows);
    if (span.loaded()) {
      SortEntries.readWords(entries, span.from(), span.size(), words);
    }
    finish(span);
  }

  private void finish(UnsortedSpan span) {
    int size = span.size();
    Arrays.fill(boundaries, 0, size, RowOrder.TIE);
    for (int i = 0; i < size; i++) {
      sorted[i] = i;
    }
    current.length = 0;
    current.add(0, size);
    sortByPart(parts.get(span.part()), span.depth(), span.loaded());
    for (int part = span.part() + 1; part < parts.size() && current.length > 0; part++) {
      sortByPart(parts.get(part), 0, false);
    }
    for (int i = 0; i < size; i++) {
      sorted[i] = spanRows[sorted[i]];
    }
    MemorySegment.copy(
        sorted, 0, order.rows(), Slots.INT, (long) span.from() * Integer.BYTES, size);
    MemorySegment.copy(boundaries, 1, order.boundaries(), Slots.BYTE, span.from() + 1L, size - 1);
  }

  /**
   * Sorts the current runs by one key part, and replaces them with the runs of rows that are equal
   * in that whole part.
   */
  private void sortByPart(KeyPart part, int firstDepth, boolean loaded) {
    nextPart.length = 0;
    loader.restart();
    for (int depth = firstDepth; current.length > 0; depth++) {
      workers.checkCancelled();
      int count = gatherRows();
      if (!loaded || depth > firstDepth) {
        loader.load(part, rows, count, depth, words);
      }
      nextWord.length = 0;
      sortRuns(part);
      Runs done = current;
      current = nextWord;
      nextWord = done;
    }
    Runs empty = current;
    current = nextPart;
    nextPart = empty;
  }

  private int gatherRows() {
    int count = 0;
    for (int run = 0; run < current.length; run += 2) {
      int from = current.bounds[run];
      int length = current.bounds[run + 1] - from;
      System.arraycopy(sorted, from, rows, count, length);
      count += length;
    }
    return count;
  }

  private void sortRuns(KeyPart part) {
    int start = 0;
    for (int run = 0; run < current.length; run += 2) {
      int from = current.bounds[run];
      int length = current.bounds[run + 1] - from;
      if (wordSort.sort(start, start + length)) {
        System.arraycopy(rows, start, sorted, from, length);
      }
      findTies(part, start, start + length, from - start);
      start += length;
    }
  }

  /**
   * Marks the boundaries among sorted words, whose positions are their indexes plus {@code offset}.
   */
  private void findTies(KeyPart part, int from, int to, int offset) {
    long groupBits = part.groupBits();
    int first = from;
    for (int i = from + 1; i <= to; i++) {
      if (i < to && words[i] == words[first]) {
        continue;
      }
      if (i < to) {
        boundaries[i + offset] = KeyPart.boundary(words[i] ^ words[first], groupBits);
      }
      if (i - first > 1) {
        (part.continues(words[first]) ? nextWord : nextPart).add(first + offset, i + offset);
      }
      first = i;
    }
  }
}
