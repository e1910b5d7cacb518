package dev.tarn.exec.spill;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.runtime.memory.MemoryAccount;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of flat columns that are not nested, for one thread. In a block each column has a
 * byte of flags, its validity if it has NULLs, and each word of its slots {@linkplain WordPacking
 * packed}. Long strings lie before their views, which refer to the block as buffer 0.
 */
public final class BlockWriter {
  static final int HAS_NULLS = 1;
  static final int TWO_WORDS = 2;

  private final BlockFile file;
  private final long[] low = new long[Batch.MAX_ROWS];
  private final long[] high = new long[Batch.MAX_ROWS];

  /** The file is deleted when {@code memory} is closed. */
  public BlockWriter(MemoryAccount memory) {
    file = new BlockFile(memory);
  }

  public BlockList newList() {
    return new BlockList(file);
  }

  /** Adds the first {@code count} of some rows, from 1 to a batch of them, as one block. */
  public void write(List<Column> columns, int[] rows, int count, BlockList list) {
    for (Column column : columns) {
      boolean twoWords = column.layout().words() == 2;
      writeValidity(column.validity(), twoWords ? TWO_WORDS : 0, rows, count);
      if (twoWords) {
        gatherPairs(column.values(), rows, count, low, high);
      } else {
        gatherWords(column.values(), rows, count, low);
      }
      MemorySegment validity = column.validity();
      if (validity != null) {
        clearNulls(validity, rows, count);
      }
      if (column.layout() == Layout.VIEW) {
        writeStrings(column.buffers(), count);
      }
      writeWords(low, count);
      if (twoWords) {
        writeWords(high, count);
      }
    }
    file.endBlock(list, count);
  }

  /** Makes all blocks readable. */
  public void flush() {
    file.flush();
  }

  private void writeValidity(@Nullable MemorySegment validity, int flags, int[] rows, int count) {
    MemorySegment target = file.reserve(1 + Bitmaps.bytes(count)).asSlice(file.position());
    boolean hasNulls =
        validity != null && !Bitmaps.gather(validity, rows, count, target.asSlice(1));
    target.set(Slots.BYTE, 0, (byte) (hasNulls ? flags | HAS_NULLS : flags));
    file.advance(hasNulls ? 1 + Bitmaps.bytes(count) : 1);
  }

  /** The slot of a NULL is arbitrary, and would spoil the packing. */
  private void clearNulls(MemorySegment validity, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      long mask = -Bitmaps.bit(validity, rows[i]);
      low[i] &= mask;
      high[i] &= mask;
    }
  }

  private void writeStrings(MemorySegment[] buffers, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += (int) low[i] > Views.MAX_INLINE ? (int) low[i] : 0;
    }
    MemorySegment target = file.reserve(Long.BYTES + total);
    target.set(Slots.LONG, file.position(), total);
    long at = file.position() + Long.BYTES;
    long start = file.blockStart();
    for (int i = 0; total > 0 && i < count; i++) {
      int length = (int) low[i];
      if (length > Views.MAX_INLINE) {
        MemorySegment.copy(buffers[(int) high[i]], high[i] >>> 32, target, at, length);
        high[i] = Views.reference(0, at - start);
        at += length;
      }
    }
    file.advance(Long.BYTES + total);
  }

  private void writeWords(long[] words, int count) {
    MemorySegment target = file.reserve(WordPacking.mostBytes(count));
    file.advance(WordPacking.pack(words, count, target, file.position()));
  }

  private static void gatherWords(MemorySegment values, int[] rows, int count, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = Slots.getLong(values, rows[i]);
    }
  }

  private static void gatherPairs(
      MemorySegment values, int[] rows, int count, long[] low, long[] high) {
    for (int i = 0; i < count; i++) {
      low[i] = Slots.low(values, rows[i]);
      high[i] = Slots.high(values, rows[i]);
    }
  }
}
