package dev.tarn.runtime.scan;

import dev.tarn.api.column.Batch;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Some of the next {@code span} rows or values, which is at most {@link Batch#MAX_ROWS}.
 *
 * @param rows the first {@code count} are the wanted ones, ascending
 */
public record Selection(int[] rows, int count, int span) {
  private static final int[] IDENTITY = IntStream.range(0, Batch.MAX_ROWS).toArray();

  public static Selection all(int span) {
    return new Selection(IDENTITY, span, span);
  }

  public boolean isDense() {
    return count == span;
  }

  /** How many of the wanted rows lie below {@code row}. */
  public int countBelow(long row) {
    if (row >= span) {
      return count;
    }
    int index = Arrays.binarySearch(rows, 0, count, (int) row);
    return index < 0 ? ~index : index;
  }

  /**
   * The wanted rows with an index from {@code from} until {@code to}, counted from the first of
   * them.
   */
  public Selection slice(int from, int to, int[] room) {
    int first = rows[from];
    int length = rows[to - 1] - first + 1;
    if (length == to - from) {
      return all(length);
    }
    for (int i = from; i < to; i++) {
      room[i - from] = rows[i] - first;
    }
    return new Selection(room, to - from, length);
  }
}
