package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Up to a batch of pairs, each of a row of the probe batch and a position in the build rows. */
final class RowPairs {
  /** 0, 1, 2 and so on, for as many rows as a batch has. */
  static final int[] IN_ORDER = IntStream.range(0, Batch.MAX_ROWS).toArray();

  final int[] probe;
  final int[] build;
  int count;

  RowPairs(int capacity) {
    probe = new int[capacity];
    build = new int[capacity];
  }

  void append(RowPairs other) {
    System.arraycopy(other.probe, 0, probe, count, other.count);
    System.arraycopy(other.build, 0, build, count, other.count);
    count += other.count;
  }

  /** Keeps the pairs at these ascending indexes. */
  void keep(int[] selected, int kept) {
    if (kept < count) {
      for (int i = 0; i < kept; i++) {
        probe[i] = probe[selected[i]];
        build[i] = build[selected[i]];
      }
      count = kept;
    }
  }

  /** Whether {@code rows} are all rows of a batch of that size, in order. */
  static boolean isWholeBatch(int[] rows, int count, int size) {
    return count == size && Arrays.equals(rows, 0, count, IN_ORDER, 0, count);
  }

  /** Keeps, in place, those of the rows that are not NULL, and returns how many they are. */
  static int keepValid(@Nullable MemorySegment validity, int[] rows, int count) {
    if (validity == null) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += Bitmaps.bit(validity, row);
    }
    return kept;
  }
}
