package dev.tarn.parquet.column;

import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import java.lang.foreign.MemorySegment;

/**
 * Moves densely packed values to the positions of their rows, and leaves gaps for the NULLs. It
 * works in place from the last row backwards, without branching on validity, and stops once the
 * remaining values are already in position.
 */
final class NullExpansion {
  private NullExpansion() {}

  static void indexes(
      MemorySegment indexes, int count, MemorySegment validity, int rows, int nullIndex) {
    for (int end = rows; end > count; end = (end - 1) & -Long.SIZE) {
      long word = Slots.getLong(validity, (end - 1) >>> 6);
      for (int row = end - 1; row >= ((end - 1) & -Long.SIZE); row--) {
        int valid = (int) (word >>> row) & 1;
        count -= valid;
        Slots.setInt(
            indexes, row, nullIndex ^ ((Slots.getInt(indexes, count) ^ nullIndex) & -valid));
      }
    }
  }

  /** A NULL gets a copy of some other slot, or zeros, so that its view can be read. */
  static void slots(
      MemorySegment slots, Layout layout, int count, MemorySegment validity, int rows) {
    if (layout.words() == 1) {
      Slots.setLong(slots, count, 0);
      words(slots, count, validity, rows);
    } else {
      Slots.setPair(slots, count, 0, 0);
      pairs(slots, count, validity, rows);
    }
  }

  private static void words(MemorySegment slots, int count, MemorySegment validity, int rows) {
    for (int end = rows; end > count; end = (end - 1) & -Long.SIZE) {
      long word = Slots.getLong(validity, (end - 1) >>> 6);
      for (int row = end - 1; row >= ((end - 1) & -Long.SIZE); row--) {
        count -= (int) (word >>> row) & 1;
        Slots.setLong(slots, row, Slots.getLong(slots, count));
      }
    }
  }

  private static void pairs(MemorySegment slots, int count, MemorySegment validity, int rows) {
    for (int end = rows; end > count; end = (end - 1) & -Long.SIZE) {
      long word = Slots.getLong(validity, (end - 1) >>> 6);
      for (int row = end - 1; row >= ((end - 1) & -Long.SIZE); row--) {
        count -= (int) (word >>> row) & 1;
        Slots.setPair(slots, row, Slots.low(slots, count), Slots.high(slots, count));
      }
    }
  }
}
