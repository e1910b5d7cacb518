package dev.tarn.exec.row;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/**
 * Cuts runs of rows out of the columns of a {@link RowTable}, for one thread and with no copy of
 * slots.
 */
public final class ColumnSlicer {
  private final ColumnBuffer buffer;

  public ColumnSlicer(Allocator memory) {
    buffer = new ColumnBuffer(memory);
  }

  /** A column that is valid until the next call. The source may also be constant. */
  public Column slice(Column column, int from, int count) {
    if (column.isConstant()) {
      return column.head(count);
    }
    MemorySegment values = column.values().asSlice((long) from * column.layout().bytes());
    MemorySegment validity = column.validity();
    return Column.flat(
        column.type(),
        column.layout(),
        count,
        values,
        validity == null ? null : sliceBits(validity, from, count),
        column.buffers());
  }

  private MemorySegment sliceBits(MemorySegment bits, int from, int count) {
    if (from % Long.SIZE == 0) {
      return bits.asSlice(from / Byte.SIZE);
    }
    MemorySegment shifted = buffer.validity(count);
    Bitmaps.fill(shifted, count, true);
    SlotCopies.copyNulls(bits, from, count, shifted, 0);
    return shifted;
  }
}
