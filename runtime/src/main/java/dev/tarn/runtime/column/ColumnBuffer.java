package dev.tarn.runtime.column;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.runtime.Inlining;
import dev.tarn.runtime.memory.HeapSize;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reusable memory for one column at a time, with operations that gather, flatten or widen a column
 * into it. A result is valid until the buffer is used again. It also depends on its input, whose
 * strings, list elements and dictionary it shares.
 */
public final class ColumnBuffer {
  private final Allocator memory;
  private final List<ColumnBuffer> fields = new ArrayList<>();
  private MemorySegment values = MemorySegment.NULL;
  private MemorySegment validity = MemorySegment.NULL;
  private int[] slots = {};

  public ColumnBuffer(Allocator memory) {
    this.memory = memory;
  }

  public static ColumnBuffer[] array(Allocator memory, int count) {
    ColumnBuffer[] buffers = new ColumnBuffer[count];
    Arrays.setAll(buffers, _ -> new ColumnBuffer(memory));
    return buffers;
  }

  /** Room for {@code rows} slots, with arbitrary contents. */
  public MemorySegment values(Layout layout, int rows) {
    values = memory.ensure(values, (long) layout.bytes() * rows + Views.SLACK, 0);
    return values;
  }

  /** Room for a validity bitmap, with arbitrary contents. */
  public MemorySegment validity(int rows) {
    validity = memory.ensure(validity, Bitmaps.bytes(rows) + Long.BYTES, 0);
    return validity;
  }

  /** The buffer for one field of a struct. */
  public ColumnBuffer field(int index) {
    while (index >= fields.size()) {
      fields.add(new ColumnBuffer(memory));
    }
    return fields.get(index);
  }

  /** The given rows of a column, in the same encoding. They may repeat and come in any order. */
  public Column gather(Column column, int[] rows, int count) {
    return switch (column.encoding()) {
      case CONSTANT -> column.head(count);
      case FLAT -> Inlining.apart(() -> gatherSlots(column, rows, count));
      case DICTIONARY -> {
        MemorySegment indexes = values(Layout.LONG, count);
        Inlining.runApart(() -> gatherInts(column.values(), rows, count, indexes));
        yield Column.encoded(column.base(), count, indexes);
      }
    };
  }

  /** The column itself if it is flat, and otherwise a flat one with its values. */
  public Column flatten(Column column) {
    return column.isFlat()
        ? column
        : Inlining.apart(() -> gatherSlots(column.base(), slotsOf(column), column.size()));
  }

  /** Like {@link #flatten}, in the layout of the column's type: a wide type gets its 128 bits. */
  public Column widen(Column column) {
    if (column.layout() == column.type().layout()) {
      return flatten(column);
    }
    int size = column.size();
    MemorySegment wide = values(Layout.INT128, size);
    Column narrow = flatten(column);
    // Backwards, since the narrow values may lie at the start of the same memory.
    for (int row = size - 1; row >= 0; row--) {
      long value = Slots.getLong(narrow.values(), row);
      Slots.setPair(wide, row, value, value >> 63);
    }
    return Column.flat(column.type(), Layout.INT128, size, wide, narrow.validity());
  }

  private int[] slotsOf(Column column) {
    if (slots.length < column.size()) {
      int capacity = Math.max(column.size(), Math.min(2 * slots.length, Batch.MAX_ROWS));
      memory.chargePlan(HeapSize.intArray(capacity - slots.length));
      slots = new int[capacity];
    }
    if (column.isConstant()) {
      Arrays.fill(slots, 0, column.size(), 0);
    } else {
      MemorySegment.copy(column.values(), Slots.INT, 0, slots, 0, column.size());
    }
    return slots;
  }

  private Column gatherSlots(Column column, int[] rows, int count) {
    MemorySegment target = values(column.layout(), count);
    List<Column> children = column.children();
    switch (column.layout()) {
      case LONG, DOUBLE, LIST -> gatherWords(column.values(), rows, count, target);
      case INT128, VIEW -> gatherPairs(column.values(), rows, count, target);
      case STRUCT -> children = gatherFields(children, rows, count);
    }
    MemorySegment bits = column.validity();
    boolean allValid = bits == null || Bitmaps.gather(bits, rows, count, validity(count));
    return new Column(
        column.type(),
        column.layout(),
        Column.Encoding.FLAT,
        count,
        target,
        allValid ? null : validity,
        column.buffers(),
        children,
        null);
  }

  private List<Column> gatherFields(List<Column> children, int[] rows, int count) {
    List<Column> gathered = new ArrayList<>(children.size());
    for (int i = 0; i < children.size(); i++) {
      gathered.add(field(i).gather(children.get(i), rows, count));
    }
    return gathered;
  }

  private static void gatherInts(
      MemorySegment source, int[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setInt(target, i, Slots.getInt(source, rows[i]));
    }
  }

  private static void gatherWords(
      MemorySegment source, int[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, Slots.getLong(source, rows[i]));
    }
  }

  private static void gatherPairs(
      MemorySegment source, int[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      Slots.setPair(target, i, Slots.low(source, row), Slots.high(source, row));
    }
  }
}
