package dev.tarn.exec.sort;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** An unsigned number for each row, which is all or a piece of one fixed-size key. */
sealed interface KeyField {
  int bits();

  /** Writes this field into each row's word, shifted left by {@code shift} bits. */
  void addTo(int[] rows, int count, int shift, long[] words);

  /**
   * The fields that order the rows of a column by a key, without those that are the same in all
   * rows.
   */
  static List<KeyField> of(Column column, SortKey key, Workers workers) {
    List<KeyField> fields = new ArrayList<>();
    MemorySegment validity = column.validity();
    if (validity != null) {
      fields.add(new NullFlag(validity, key.nullsFirst() ? 0 : 1));
    }
    long inversion = key.descending() ? -1 : 0;
    if (column.layout() == Layout.INT128) {
      fields.add(new SlotWord(column, 1, inversion).measure(workers));
      fields.add(new SlotWord(column, 0, inversion ^ Long.MIN_VALUE).measure(workers));
    } else {
      fields.add(new SlotWord(column, 0, inversion).measure(workers));
    }
    fields.removeIf(field -> field.bits() == 0);
    return fields;
  }

  /** The bit that puts NULLs first or last. */
  record NullFlag(MemorySegment validity, int inversion) implements KeyField {
    @Override
    public int bits() {
      return 1;
    }

    @Override
    public void addTo(int[] rows, int count, int shift, long[] words) {
      for (int i = 0; i < count; i++) {
        words[i] |= (long) (Bitmaps.bit(validity, rows[i]) ^ inversion) << shift;
      }
    }
  }

  /** A word's distance from the least in its column, and 0 for NULL. */
  record Distance(SlotWord word, long least, int bits) implements KeyField {
    @Override
    public void addTo(int[] rows, int count, int shift, long[] words) {
      word.addDistances(rows, count, least, shift, words);
    }
  }
}
