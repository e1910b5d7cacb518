package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.KeyBits;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/** Turns values into slots that compare as integers or as bytes, for one thread. */
final class OrderKeys {
  private final SlotForm form;
  private final ColumnBuffer buffer;
  private final Allocator memory;

  OrderKeys(Type type, Allocator memory) {
    form = new SlotForm(type, memory);
    buffer = new ColumnBuffer(memory);
    this.memory = memory;
  }

  /** A flat column whose layout is {@code LONG}, {@code INT128} or {@code VIEW}. */
  Column of(Column column) {
    return asIntegers(form.key(column));
  }

  /**
   * Like {@link #of}, but -0.0 sorts before 0.0, so that the exact value can be recovered from its
   * key.
   */
  Column reversible(Column column) {
    return asIntegers(form.pack(column));
  }

  private Column asIntegers(Column keys) {
    if (keys.layout() != Layout.DOUBLE) {
      return keys;
    }
    MemorySegment ordered = buffer.values(Layout.LONG, keys.size());
    for (int row = 0; row < keys.size(); row++) {
      memory.checkCancelledAt(row);
      Slots.setLong(
          ordered,
          row,
          KeyBits.ordered(Double.doubleToLongBits(Slots.getDouble(keys.values(), row))));
    }
    return Column.flat(ScalarType.BIGINT, Layout.LONG, keys.size(), ordered, keys.validity());
  }

  /** Compares a row of 16-byte keys with another such key. */
  static int comparePair(Column keys, int row, long low, long high, MemorySegment[] buffers) {
    MemorySegment slots = keys.values();
    return comparePairs(
        keys.layout(),
        Slots.low(slots, row),
        Slots.high(slots, row),
        keys.buffers(),
        low,
        high,
        buffers);
  }

  static int comparePairs(
      Layout layout,
      long low,
      long high,
      MemorySegment[] buffers,
      long otherLow,
      long otherHigh,
      MemorySegment[] otherBuffers) {
    if (layout == Layout.VIEW) {
      return Views.compare(low, high, buffers, otherLow, otherHigh, otherBuffers);
    }
    return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
  }
}
