package dev.tarn.exec.hash;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.RowLayout.BitField;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Turns rows back into flat columns, for one thread. A result is valid until the next call. */
public final class RowDecoder {
  private final RowLayout layout;
  private final Allocator memory;
  private final SlotForm[] forms;
  private final ColumnBuffer[] buffers;

  public RowDecoder(RowLayout layout, Allocator memory) {
    this.layout = layout;
    this.memory = memory;
    forms = SlotForm.array(layout.types, memory);
    buffers = ColumnBuffer.array(memory, forms.length);
  }

  /** The columns of rows whose long strings are in {@code strings}. */
  public Column[] decode(Rows rows, int count, MemorySegment[] strings) {
    Column[] columns = new Column[forms.length];
    Arrays.setAll(columns, i -> forms[i].unpack(slots(i, rows, count, strings)));
    return columns;
  }

  private Column slots(int index, Rows rows, int count, MemorySegment[] strings) {
    Type type = SlotForm.slotType(layout.types.get(index));
    BitField place = layout.exact[index];
    MemorySegment values = buffers[index].values(type.layout(), count);
    for (int from = 0; from < count; from += Allocator.ROWS_PER_CHECK) {
      if (from > 0) {
        memory.checkCancelled();
      }
      int to = Math.min(count, from + Allocator.ROWS_PER_CHECK);
      if (place.bits() > Long.SIZE) {
        readPairs(rows, from, to, place.word(), values);
      } else {
        int unused = Long.SIZE - place.bits();
        readBits(rows, from, to, place.word(), unused - place.shift(), unused, values);
      }
    }
    MemorySegment validity = buffers[index].validity(count);
    boolean hasNulls =
        layout.nullFlags.length > 0 && readNulls(rows, count, layout.nullFlags[index], validity);
    return Column.flat(
        type,
        type.layout(),
        count,
        values,
        hasNulls ? validity : null,
        type.layout() == Layout.VIEW ? strings : Column.NO_BUFFERS);
  }

  private static void readBits(
      Rows rows, int from, int to, int word, int left, int right, MemorySegment values) {
    for (int row = from; row < to; row++) {
      Slots.setLong(values, row, (rows.get(row, word) << left) >> right);
    }
  }

  private static void readPairs(Rows rows, int from, int to, int word, MemorySegment values) {
    for (int row = from; row < to; row++) {
      Slots.setPair(values, row, rows.get(row, word), rows.get(row, word + 1));
    }
  }

  private boolean readNulls(Rows rows, int count, BitField flag, MemorySegment validity) {
    long flags = 0;
    for (int row = 0; row < count; row++) {
      memory.checkCancelledAt(row);
      flags |= rows.get(row, flag.word());
    }
    long bit = 1L << flag.shift();
    if ((flags & bit) == 0) {
      return false;
    }
    Bitmaps.fill(validity, count, true);
    for (int row = 0; row < count; row++) {
      memory.checkCancelledAt(row);
      if ((rows.get(row, flag.word()) & bit) != 0) {
        Bitmaps.clear(validity, row);
      }
    }
    return true;
  }
}
