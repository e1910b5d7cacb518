package dev.tarn.exec.hash;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.hash.RowLayout.BitField;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.runtime.Inlining;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Turns columns into rows, for one thread. A result is valid until the next call. */
public final class RowEncoder {
  private final RowLayout layout;
  private final Allocator memory;
  private final SlotForm[] forms;
  private final SlotForm[] exactForms;
  private Rows rows;

  public RowEncoder(RowLayout layout, Allocator memory) {
    this.layout = layout;
    this.memory = memory;
    forms = SlotForm.array(layout.types, memory);
    exactForms = SlotForm.array(layout.types, memory);
    rows = new Rows(MemorySegment.NULL, layout.words());
  }

  /** Encodes columns for a layout of values. */
  public EncodedRows encodeValues(Column[] columns, int count) {
    EncodedRows encoded = start(count);
    for (int i = 0; i < forms.length; i++) {
      write(forms[i].pack(columns[i]), i, layout.values[i], encoded);
    }
    return encoded;
  }

  /** Encodes and hashes columns for a layout of keys. */
  EncodedRows encodeKeys(Column[] columns, int count, long[] hashes) {
    EncodedRows encoded = start(count);
    Column[] keys = new Column[forms.length];
    Arrays.setAll(keys, i -> forms[i].key(columns[i]));
    Inlining.runApart(() -> Hashing.hash(keys, count, hashes));
    writeHashes(hashes, count, rows);
    for (int i = 0; i < keys.length; i++) {
      write(keys[i], i, layout.values[i], encoded);
      if (layout.exact[i].word() != layout.values[i].word()) {
        write(exactForms[i].pack(columns[i]), i, layout.exact[i], encoded);
      }
    }
    return encoded;
  }

  private EncodedRows start(int count) {
    rows = rows.ensure(count, 0, memory);
    rows.clear(0, count);
    return new EncodedRows(layout, rows, count, new MemorySegment[layout.viewWords.length][]);
  }

  private void write(Column column, int index, BitField place, EncodedRows encoded) {
    Inlining.runApart(() -> writeColumn(column, index, place, encoded));
  }

  private void writeColumn(Column column, int index, BitField place, EncodedRows encoded) {
    int count = encoded.count();
    if (place.bits() > Long.SIZE) {
      writePairs(column.values(), count, rows, place.word());
    } else {
      writeBits(column.values(), count, rows, place.word(), place.shift(), place.mask());
    }
    if (column.layout() == Layout.VIEW) {
      encoded.buffers()[Arrays.binarySearch(layout.viewWords, place.word())] = column.buffers();
    }
    MemorySegment validity = column.validity();
    if (validity != null && layout.nullFlags.length > 0) {
      writeNulls(validity, count, rows, place, layout.nullFlags[index]);
    }
  }

  private static void writeHashes(long[] hashes, int count, Rows rows) {
    for (int row = 0; row < count; row++) {
      rows.set(row, 0, hashes[row] & (-1L << RowLayout.SPARE_BITS));
    }
  }

  private static void writeBits(
      MemorySegment values, int count, Rows rows, int word, int shift, long mask) {
    for (int row = 0; row < count; row++) {
      rows.set(row, word, rows.get(row, word) | ((Slots.getLong(values, row) & mask) << shift));
    }
  }

  private static void writePairs(MemorySegment values, int count, Rows rows, int word) {
    for (int row = 0; row < count; row++) {
      rows.set(row, word, Slots.low(values, row));
      rows.set(row, word + 1, Slots.high(values, row));
    }
  }

  /** Sets the flags of NULLs, and clears their arbitrary values so that all are equal. */
  private static void writeNulls(
      MemorySegment validity, int count, Rows rows, BitField value, BitField flag) {
    long others = ~(value.mask() << value.shift());
    for (int start = 0; start < count; start += Long.SIZE) {
      long nulls = ~Slots.getLong(validity, start / Long.SIZE);
      nulls &= -1L >>> Math.max(0, start + Long.SIZE - count);
      for (; nulls != 0; nulls &= nulls - 1) {
        int row = start + Long.numberOfTrailingZeros(nulls);
        rows.set(row, flag.word(), rows.get(row, flag.word()) | (1L << flag.shift()));
        rows.set(row, value.word(), rows.get(row, value.word()) & others);
        if (value.bits() > Long.SIZE) {
          rows.set(row, value.word() + 1, 0);
        }
      }
    }
  }
}
