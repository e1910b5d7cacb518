package dev.tarn.exec.sort;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import java.lang.foreign.MemorySegment;

/**
 * A string key. Each word holds the next seven bytes of the string, padded with zeros. Its lowest
 * byte is the number of remaining bytes plus one, capped at {@link #MORE}. So the smallest and the
 * largest word never occur, and can stand for NULL.
 */
record TextPart(Column column, SortKey key, long groupBits) implements KeyPart {
  private static final int BYTES_PER_WORD = 7;
  private static final int MORE = BYTES_PER_WORD + 2;

  /**
   * Few enough rows that the memory pages which one loop touches are still in the TLB for the next
   * loop.
   */
  private static final int CHUNK = 128;

  @Override
  public void load(int[] rows, int count, int depth, long[] words) {
    loadSeveral(rows, count, depth, 1, words);
  }

  /** Like {@link #load}, with up to {@code width} words side by side for each row. */
  void loadSeveral(int[] rows, int count, int depth, int width, long[] words) {
    long[] lows = new long[CHUNK];
    long[] highs = new long[CHUNK];
    long[] firsts = new long[CHUNK];
    int offset = depth * BYTES_PER_WORD;
    for (int from = 0; from < count; from += CHUNK) {
      int size = Math.min(CHUNK, count - from);
      // Each kind of cache miss has a tight loop of its own, so that the misses overlap.
      readViews(column.values(), rows, from, size, lows, highs);
      readBytes(column.buffers(), lows, highs, size, offset, firsts);
      for (int i = 0; i < size; i++) {
        writeWords(lows[i], highs[i], firsts[i], offset, words, (from + i) * width, width);
      }
    }
    MemorySegment validity = column.validity();
    if (validity != null && depth == 0) {
      long nullWord = key.nullsFirst() ? 0 : -1;
      for (int i = 0; i < count; i++) {
        words[i * width] = Bitmaps.get(validity, rows[i]) ? words[i * width] : nullWord;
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

  private static void readViews(
      MemorySegment views, int[] rows, int from, int count, long[] lows, long[] highs) {
    for (int i = 0; i < count; i++) {
      lows[i] = Slots.low(views, rows[from + i]);
      highs[i] = Slots.high(views, rows[from + i]);
    }
  }

  private static void readBytes(
      MemorySegment[] buffers, long[] lows, long[] highs, int count, int offset, long[] bytes) {
    for (int i = 0; i < count; i++) {
      bytes[i] = bytesAt(lows[i], highs[i], buffers, offset);
    }
  }

  private void writeWords(
      long low, long high, long firstBytes, int offset, long[] words, int at, int width) {
    long inversion = inversion();
    int left = (int) low - offset;
    words[at] = word(firstBytes, left) ^ inversion;
    for (int i = 1; i < width && left > i * BYTES_PER_WORD; i++) {
      long bytes = bytesAt(low, high, column.buffers(), offset + (i * BYTES_PER_WORD));
      words[at + i] = word(bytes, left - (i * BYTES_PER_WORD)) ^ inversion;
    }
  }

  private static long bytesAt(long low, long high, MemorySegment[] buffers, int offset) {
    if ((int) low > Views.MAX_INLINE) {
      return buffers[(int) high].get(Slots.LONG, (high >>> 32) + offset);
    }
    return offset == 0 ? (low >>> 32) | (high << 32) : high >>> 24;
  }

  private static long word(long bytes, int left) {
    return Long.reverseBytes(bytes & Views.lowBytes(Math.min(left, BYTES_PER_WORD)))
        | (Math.min(left, MORE - 1) + 1);
  }
}
