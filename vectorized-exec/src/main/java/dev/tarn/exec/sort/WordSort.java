package dev.tarn.exec.sort;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stable radix sort of unsigned words in an array, which moves their rows along. */
final class WordSort {
  private static final int INSERTION_ROWS = 24;
  private static final int MAX_DIGIT_BITS = 12;

  private final long[] words;
  private final int[] rows;
  private final long[] movedWords;
  private final int[] movedRows;

  /** For each level of the recursion, the end of each digit's bucket. */
  private final List<int[]> levels = new ArrayList<>();

  WordSort(long[] words, int[] rows) {
    this.words = words;
    this.rows = rows;
    movedWords = new long[words.length];
    movedRows = new int[rows.length];
  }

  /** Sorts a range, and returns false if it was sorted already. */
  boolean sort(int from, int to) {
    return sort(from, to, 0);
  }

  private boolean sort(int from, int to, int level) {
    if (isSorted(words, from, to)) {
      return false;
    }
    if (to - from <= INSERTION_ROWS) {
      insertionSort(words, rows, from, to);
    } else {
      radixSort(from, to, level);
    }
    return true;
  }

  private void radixSort(int from, int to, int level) {
    int usedBits = Long.SIZE - Long.numberOfLeadingZeros(differences(words, from, to));
    int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int digitBits = Math.min(usedBits, Math.min(sizeBits, MAX_DIGIT_BITS));
    int shift = usedBits - digitBits;
    int digits = 1 << digitBits;
    int[] ends = endsOf(level, digits);
    count(words, from, to, shift, digits - 1, ends);
    int largest = countsToStarts(ends, digits, from);
    scatter(from, to, shift, digits - 1, ends);
    if (shift == 0) {
      return;
    }
    if (largest > INSERTION_ROWS) {
      sortLargeDigits(from, ends, digits, level + 1);
    }
    if (largest > 1) {
      // Only the small buckets are still unsorted, so no word has to move far.
      insertionSort(words, rows, from, to);
    }
  }

  private void sortLargeDigits(int from, int[] ends, int digits, int level) {
    int start = from;
    for (int digit = 0; digit < digits; digit++) {
      if (ends[digit] - start > INSERTION_ROWS) {
        sort(start, ends[digit], level);
      }
      start = ends[digit];
    }
  }

  private int[] endsOf(int level, int digits) {
    if (level == levels.size()) {
      levels.add(new int[digits]);
    } else if (levels.get(level).length < digits) {
      levels.set(level, new int[digits]);
    }
    int[] ends = levels.get(level);
    Arrays.fill(ends, 0, digits, 0);
    return ends;
  }

  private void scatter(int from, int to, int shift, int mask, int[] positions) {
    for (int i = from; i < to; i++) {
      long word = words[i];
      int position = positions[(int) (word >>> shift) & mask]++;
      movedWords[position] = word;
      movedRows[position] = rows[i];
    }
    System.arraycopy(movedWords, from, words, from, to - from);
    System.arraycopy(movedRows, from, rows, from, to - from);
  }

  private static boolean isSorted(long[] words, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (isBelow(words[i], words[i - 1])) {
        return false;
      }
    }
    return true;
  }

  private static long differences(long[] words, int from, int to) {
    long first = words[from];
    long differences = 0;
    for (int i = from; i < to; i++) {
      differences |= words[i] ^ first;
    }
    return differences;
  }

  private static void count(long[] words, int from, int to, int shift, int mask, int[] counts) {
    for (int i = from; i < to; i++) {
      counts[(int) (words[i] >>> shift) & mask]++;
    }
  }

  /** Returns the largest count. */
  private static int countsToStarts(int[] counts, int digits, int start) {
    int largest = 0;
    int position = start;
    for (int digit = 0; digit < digits; digit++) {
      int count = counts[digit];
      counts[digit] = position;
      position += count;
      largest = Math.max(largest, count);
    }
    return largest;
  }

  private static void insertionSort(long[] words, int[] rows, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      if (isBelow(word, words[i - 1])) {
        int row = rows[i];
        int at = i;
        do {
          words[at] = words[at - 1];
          rows[at] = rows[at - 1];
          at--;
        } while (at > from && isBelow(word, words[at - 1]));
        words[at] = word;
        rows[at] = row;
      }
    }
  }

  private static boolean isBelow(long word, long other) {
    return word + Long.MIN_VALUE < other + Long.MIN_VALUE;
  }
}
