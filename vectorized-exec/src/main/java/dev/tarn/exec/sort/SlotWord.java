package dev.tarn.exec.sort;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One word of each slot of a column, as a signed number in the order of a key. */
final class SlotWord {
  private final MemorySegment values;
  private final @Nullable MemorySegment validity;
  private final int size;
  private final long stride;
  private final long negativeInversion;
  private final long inversion;

  /** The word at {@code index} in a slot, with the bits of {@code inversion} flipped. */
  SlotWord(Column column, int index, long inversion) {
    values = column.values().asSlice((long) index * Long.BYTES);
    validity = column.validity();
    size = column.size();
    stride = column.layout().bytes();
    negativeInversion = column.layout() == Layout.DOUBLE ? Long.MAX_VALUE : 0;
    this.inversion = inversion;
  }

  /**
   * Scans the column for its range of values, and returns a field with just enough bits for that
   * range.
   */
  KeyField measure(Workers workers) {
    long[] range = {Long.MAX_VALUE, Long.MIN_VALUE};
    workers.forBlocks(size, (_, from, to) -> widen(range, from, to));
    int bits = range[0] > range[1] ? 0 : Long.SIZE - Long.numberOfLeadingZeros(range[1] - range[0]);
    return new KeyField.Distance(this, range[0], bits);
  }

  void addDistances(int[] rows, int count, long least, int shift, long[] words) {
    MemorySegment valid = validity;
    if (valid == null) {
      for (int i = 0; i < count; i++) {
        words[i] |= (get(rows[i]) - least) << shift;
      }
    } else {
      for (int i = 0; i < count; i++) {
        words[i] |= ((get(rows[i]) - least) & -Bitmaps.bit(valid, rows[i])) << shift;
      }
    }
  }

  private void widen(long[] range, int from, int to) {
    MemorySegment valid = validity;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      long value = get(row);
      long keep = valid == null ? -1 : -Bitmaps.bit(valid, row);
      least = Math.min(least, (value & keep) | (Long.MAX_VALUE & ~keep));
      greatest = Math.max(greatest, (value & keep) | (Long.MIN_VALUE & ~keep));
    }
    synchronized (this) {
      range[0] = Math.min(range[0], least);
      range[1] = Math.max(range[1], greatest);
    }
  }

  private long get(int row) {
    long word = values.get(Slots.LONG, row * stride);
    return word ^ ((word >> 63) & negativeInversion) ^ inversion;
  }
}
