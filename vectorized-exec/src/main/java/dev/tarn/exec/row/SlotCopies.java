package dev.tarn.exec.row;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import java.lang.foreign.MemorySegment;

/** Copies runs of slots and of validity bits between flat columns. */
public final class SlotCopies {
  private SlotCopies() {}

  /** Copies slots to row {@code at} of a target, widening or narrowing those of a wide type. */
  public static void copy(
      Column source, int from, int count, Layout layout, MemorySegment target, long at) {
    MemorySegment values = source.values();
    long bytes = layout.bytes();
    if (source.layout() == layout) {
      MemorySegment.copy(values, from * bytes, target, at * bytes, count * bytes);
    } else if (layout == Layout.INT128) {
      for (int i = 0; i < count; i++) {
        long value = Slots.getLong(values, from + i);
        Slots.setPair(target, at + i, value, value >> 63);
      }
    } else {
      for (int i = 0; i < count; i++) {
        Slots.setLong(target, at + i, Slots.low(values, from + i));
      }
    }
  }

  /** Clears the bits of a target from row {@code at} for which the source has a cleared bit. */
  public static void copyNulls(
      MemorySegment source, int from, int count, MemorySegment target, int at) {
    for (int done = 0; done < count; ) {
      int read = from + done;
      int write = at + done;
      int bits = Math.min(count - done, 64 - Math.max(read & 63, write & 63));
      long nulls = (~Slots.getLong(source, read >>> 6) >>> read) & (-1L >>> -bits);
      Slots.setLong(target, write >>> 6, Slots.getLong(target, write >>> 6) & ~(nulls << write));
      done += bits;
    }
  }

  /** Whether some rows of a column of integers can be held in the layout {@code LONG}. */
  static boolean fitLongs(Column column, int from, int count) {
    if (column.layout() == Layout.LONG) {
      return true;
    }
    MemorySegment values = column.values();
    for (int row = from; row < from + count; row++) {
      if (Slots.high(values, row) != Slots.low(values, row) >> 63 && !column.isNull(row)) {
        return false;
      }
    }
    return true;
  }
}
