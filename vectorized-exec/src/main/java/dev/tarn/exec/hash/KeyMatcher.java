package dev.tarn.exec.hash;

import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Compares incoming keys with those of the groups that a probe chose for them. */
final class KeyMatcher {
  private final RowLayout layout;
  private final long[] differences;

  /** Keeps the compiler from dropping the loads of {@link #prefetch}. */
  @SuppressWarnings("UnusedVariable")
  private int fetched;

  KeyMatcher(RowLayout layout, long[] differences) {
    this.layout = layout;
    this.differences = differences;
  }

  /** Compares the keys in {@code rows} with {@code groups}, and says whether all are equal. */
  boolean matchAll(
      EncodedRows keys, int[] rows, Rows table, int[] groups, int count, MemorySegment[] heap) {
    Arrays.fill(differences, 0, count, 0);
    long any = 0;
    for (int word = layout.plainWords - 1; word >= 0; word--) {
      any |= compareWords(keys.rows(), rows, table, groups, count, word, differences);
    }
    for (int view = 0; view < layout.comparedViews; view++) {
      int word = layout.viewWords[view];
      MemorySegment[] buffers = keys.buffers()[view];
      if (needsFullComparison(keys.rows(), rows, table, groups, count, word)) {
        prefetch(table, groups, count, word, heap);
        prefetch(keys.rows(), rows, count, word, buffers);
        for (int i = 0; i < count; i++) {
          if (!equalStrings(keys.rows(), rows[i], buffers, table, groups[i], heap, word)) {
            differences[i] = 1;
            any = 1;
          }
        }
      }
    }
    return any == 0;
  }

  /** Whether the pair at this position of the last {@link #matchAll} was equal. */
  boolean matched(int position) {
    return differences[position] == 0;
  }

  /** Compares one key with one group. */
  boolean match(EncodedRows keys, int row, Rows table, int group, MemorySegment[] heap) {
    for (int word = 0; word < layout.plainWords; word++) {
      if (keys.rows().get(row, word) != table.get(group, word)) {
        return false;
      }
    }
    for (int view = 0; view < layout.comparedViews; view++) {
      MemorySegment[] buffers = keys.buffers()[view];
      if (!equalStrings(keys.rows(), row, buffers, table, group, heap, layout.viewWords[view])) {
        return false;
      }
    }
    return true;
  }

  private static long compareWords(
      Rows keys, int[] rows, Rows table, int[] groups, int count, int word, long[] differences) {
    long any = 0;
    for (int i = 0; i < count; i++) {
      long difference = keys.get(rows[i], word) ^ table.get(groups[i], word);
      differences[i] |= difference;
      any |= difference;
    }
    return any;
  }

  /** Whether any pair has different views, or a long string. */
  private static boolean needsFullComparison(
      Rows keys, int[] rows, Rows table, int[] groups, int count, int word) {
    long any = 0;
    for (int i = 0; i < count && any == 0; i++) {
      long low = keys.get(rows[i], word);
      any =
          (low ^ table.get(groups[i], word))
              | (keys.get(rows[i], word + 1) ^ table.get(groups[i], word + 1))
              | ((Views.MAX_INLINE - (int) low) >>> 31);
    }
    return any != 0;
  }

  /** Loads both ends of the long strings, so that their cache misses overlap. */
  private void prefetch(Rows source, int[] rows, int count, int word, MemorySegment[] buffers) {
    int loaded = 0;
    for (int i = 0; i < count; i++) {
      int length = (int) source.get(rows[i], word);
      if (length > Views.MAX_INLINE) {
        long reference = source.get(rows[i], word + 1);
        MemorySegment data = buffers[(int) reference];
        long start = StateHeap.offset(reference);
        loaded += data.get(Slots.BYTE, start) + data.get(Slots.BYTE, start + length - 1);
      }
    }
    fetched = loaded;
  }

  private static boolean equalStrings(
      Rows keys,
      int row,
      MemorySegment[] buffers,
      Rows table,
      int group,
      MemorySegment[] heap,
      int word) {
    return Views.equal(
        keys.get(row, word),
        keys.get(row, word + 1),
        buffers,
        table.get(group, word),
        table.get(group, word + 1),
        heap);
  }
}
