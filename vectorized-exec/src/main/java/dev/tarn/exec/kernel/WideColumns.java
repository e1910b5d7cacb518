package dev.tarn.exec.kernel;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/** Moves columns of wide types to 64 bits, where all kernels are faster. */
public final class WideColumns {
  private WideColumns() {}

  /** A flat or constant column as {@code LONG} if its type is wide and all its slots fit. */
  public static Column narrow(Column column, ColumnBuffer buffer) {
    int slots = column.isConstant() ? 1 : column.size();
    if (column.layout() != Layout.INT128
        || !column.type().isWide()
        || !fit(column.values(), slots)) {
      return column;
    }
    MemorySegment source = column.values();
    MemorySegment target = buffer.values(Layout.LONG, slots);
    for (int i = 0; i < slots; i++) {
      Slots.setLong(target, i, Slots.low(source, i));
    }
    Column narrow = Column.flat(column.type(), Layout.LONG, slots, target, column.validity());
    return column.isConstant() ? narrow.repeat(column.size()) : narrow;
  }

  private static boolean fit(MemorySegment values, int count) {
    for (int i = 0; i < count; i++) {
      if (Slots.high(values, i) != Slots.low(values, i) >> 63) {
        return false;
      }
    }
    return true;
  }
}
