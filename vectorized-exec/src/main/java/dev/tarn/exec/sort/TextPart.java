package dev.tarn.exec.sort;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import java.lang.foreign.MemorySegment;

/**
 * A string key. Each word has seven bytes of it, padded with zeros, and in its lowest byte one more
 * than the number of bytes from there on, up to {@link #MORE}. That leaves the least and the
 * greatest word for NULL.
 */
record TextPart(Column column, SortKey key, long groupBits) implements KeyPart {
  private static final int BYTES_PER_WORD = 7;
  private static final int MORE = BYTES_PER_WORD + 2;

  @Override
  public void load(int[] rows, int count, int depth, long[] words) {
    MemorySegment views = column.values();
    // The lengths come first, in a loop of their own, so that the views' cache misses overlap.
    loadLengths(views, rows, count, words);
    loadBytes(views, column.buffers(), rows, count, depth * BYTES_PER_WORD, inversion(), words);
    MemorySegment validity = column.validity();
    if (validity != null && depth == 0) {
      long nullWord = key.nullsFirst() ? 0 : -1;
      for (int i = 0; i < count; i++) {
        words[i] = Bitmaps.get(validity, rows[i]) ? words[i] : nullWord;
      }
    }
  }

  @Override
  public boolean continues(long word) {
    return (byte) (word ^ inversion()) == MORE;
  }

  private long inversion() {
    return key.descending() ? -1 : 0;
  }

  private static void loadLengths(MemorySegment views, int[] rows, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = Slots.low(views, rows[i]);
    }
  }

  private static void loadBytes(
      MemorySegment views,
      MemorySegment[] buffers,
      int[] rows,
      int count,
      int offset,
      long inversion,
      long[] words) {
    for (int i = 0; i < count; i++) {
      long low = words[i];
      long high = Slots.high(views, rows[i]);
      long bytes;
      if ((int) low > Views.MAX_INLINE) {
        bytes = buffers[(int) high].get(Slots.LONG, (high >>> 32) + offset);
      } else {
        bytes = offset == 0 ? (low >>> 32) | (high << 32) : high >>> 24;
      }
      int left = (int) low - offset;
      long text = Long.reverseBytes(bytes & Views.lowBytes(Math.min(left, BYTES_PER_WORD)));
      words[i] = (text | (Math.min(left, MORE - 1) + 1)) ^ inversion;
    }
  }
}
