package dev.tarn.parquet.column;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.Extents;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.encoding.PlainDecoder;
import dev.tarn.parquet.encoding.ValueFormat;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.scan.Selection;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The entries of a column chunk's dictionary, followed by one extra entry for NULL. */
public final class Dictionary {
  private final Column entries;
  private final MemorySegment exactSlots;
  private final ColumnBuffer storage;
  private @Nullable Column withNull;
  private boolean nullSeen;

  private Dictionary(Column entries, ColumnBuffer storage) {
    this.entries = entries;
    this.storage = storage;
    int bytes = entries.layout().bytes();
    exactSlots = entries.values().asSlice(0, (long) entries.size() * bytes);
    Slots.setPair(entries.values().asSlice(exactSlots.byteSize()), 0, 0, 0);
  }

  static Dictionary decode(
      Node.Leaf leaf, ByteCursor page, int size, ColumnBuffer storage, Extents extents) {
    ValueFormat format = leaf.format();
    int leastBytes = format.width() == ValueFormat.VARIABLE ? Integer.BYTES : format.width();
    FormatException.check(
        size >= 0 && size <= page.remaining() / leastBytes,
        "a dictionary claims more values than it has");
    MemorySegment slots = storage.values(format.layout(), size + 1);
    PlainDecoder values = new PlainDecoder(page, format, extents);
    for (int at = 0; at < size; at += Batch.MAX_ROWS) {
      values.read(Selection.all(Math.min(size - at, Batch.MAX_ROWS)), slots, at, 0);
    }
    MemorySegment[] buffers =
        format.layout() == Layout.VIEW ? new MemorySegment[] {page.data()} : Column.NO_BUFFERS;
    return new Dictionary(
        Column.flat(leaf.type(), format.layout(), size, slots, null, buffers), storage);
  }

  /** False and true, so that the bits of a boolean page are read as indexes. */
  static Dictionary ofBooleans(ColumnBuffer storage) {
    MemorySegment slots = storage.values(Layout.LONG, 3);
    Slots.setPair(slots, 0, 0, 1);
    return new Dictionary(Column.flat(ScalarType.BOOLEAN, Layout.LONG, 2, slots, null), storage);
  }

  /** The number of entries before the one for NULL, and so its index. */
  public int size() {
    return entries.size();
  }

  /** All entries, with the one for NULL. */
  public Column withNull() {
    if (withNull == null) {
      int size = size() + 1;
      MemorySegment validity = storage.validity(size);
      Bitmaps.fill(validity, size, true);
      Bitmaps.clear(validity, size());
      withNull = entries.head(size).withValidity(validity);
    }
    return withNull;
  }

  /**
   * The dictionary to attach to a batch. Once any batch has had a NULL, the entry for NULL is
   * always included, so that later batches get the same object.
   */
  Column entries(boolean hasNulls) {
    nullSeen |= hasNulls;
    return nullSeen ? withNull() : entries;
  }

  MemorySegment[] buffers() {
    return entries.buffers();
  }

  void checkIndexes(int[] indexes, int count) {
    int last = size() - 1;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= indexes[i] | (last - indexes[i]);
    }
    if (signs < 0) {
      throw missingEntry();
    }
  }

  /** Writes the values of some indexes to the slots from {@code at}. */
  void lookUp(int[] indexes, int count, MemorySegment target, int at) {
    try {
      if (entries.layout().words() == 1) {
        lookUpWords(exactSlots, indexes, count, target, at);
      } else {
        lookUpPairs(exactSlots, indexes, count, target, at);
      }
    } catch (IndexOutOfBoundsException _) {
      throw missingEntry();
    }
  }

  private static FormatException missingEntry() {
    return FormatException.damaged("a page refers to an entry that its dictionary lacks");
  }

  private static void lookUpWords(
      MemorySegment slots, int[] indexes, int count, MemorySegment target, long at) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, at + i, Slots.getLong(slots, indexes[i]));
    }
  }

  private static void lookUpPairs(
      MemorySegment slots, int[] indexes, int count, MemorySegment target, long at) {
    for (int i = 0; i < count; i++) {
      Slots.setPair(target, at + i, Slots.low(slots, indexes[i]), Slots.high(slots, indexes[i]));
    }
  }
}
