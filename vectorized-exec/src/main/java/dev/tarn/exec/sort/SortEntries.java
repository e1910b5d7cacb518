package dev.tarn.exec.sort;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/**
 * Loops over arrays of 12-byte sort entries: a word of the normalized key, and its row's number.
 */
final class SortEntries {
  static final long BYTES = Long.BYTES + Integer.BYTES;

  private SortEntries() {}

  static long word(MemorySegment entries, int index) {
    return entries.get(Slots.LONG, index * BYTES);
  }

  static int row(MemorySegment entries, int index) {
    return entries.get(Slots.INT, (index * BYTES) + Long.BYTES);
  }

  static void readWords(MemorySegment entries, int from, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = word(entries, from + i);
    }
  }

  static void readRows(MemorySegment entries, int from, int count, int[] rows) {
    for (int i = 0; i < count; i++) {
      rows[i] = row(entries, from + i);
    }
  }

  static void write(MemorySegment entries, int from, int count, long[] words, int[] rows) {
    for (int i = 0; i < count; i++) {
      set(entries, from + i, words[i], rows[i]);
    }
  }

  /** The bits in which any word differs from {@code word}. */
  static long differences(MemorySegment entries, int from, int to, long word) {
    long differences = 0;
    for (int i = from; i < to; i++) {
      differences |= word(entries, i) ^ word;
    }
    return differences;
  }

  /** Counts the digits {@code shift} bits up. There are as many digits as counts. */
  static void count(MemorySegment entries, int from, int to, int shift, int[] counts) {
    int mask = counts.length - 1;
    for (int i = from; i < to; i++) {
      counts[(int) (word(entries, i) >>> shift) & mask]++;
    }
  }

  /** Moves each entry to the next position for its digit. */
  static void scatter(
      MemorySegment source, int from, int to, int shift, int[] positions, MemorySegment target) {
    int mask = positions.length - 1;
    for (int i = from; i < to; i++) {
      long word = word(source, i);
      set(target, positions[(int) (word >>> shift) & mask]++, word, row(source, i));
    }
  }

  static void copyRows(MemorySegment entries, int from, int to, MemorySegment rows) {
    for (int i = from; i < to; i++) {
      Slots.setInt(rows, i, row(entries, i));
    }
  }

  private static void set(MemorySegment entries, int index, long word, int row) {
    entries.set(Slots.LONG, index * BYTES, word);
    entries.set(Slots.INT, (index * BYTES) + Long.BYTES, row);
  }
}
