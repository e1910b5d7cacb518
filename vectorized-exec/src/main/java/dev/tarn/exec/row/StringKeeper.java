package dev.tarn.exec.row;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.StringHeap;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Moves the long strings of one column's copied views to a heap. A constant, and each entry of a
 * dictionary that is in use for long, is copied only once.
 */
final class StringKeeper {
  private static final long NOT_KEPT = -1;

  /** Clearing the table for a dictionary pays once a row was seen for this many entries. */
  private static final int ENTRIES_PER_ROW = 16;

  private final StringHeap heap;
  private final Allocator memory;
  private @Nullable Column dictionary;
  private long rowsOfDictionary;
  private boolean remembering;
  private MemorySegment kept = MemorySegment.NULL;

  StringKeeper(StringHeap heap, Allocator memory) {
    this.heap = heap;
    this.memory = memory;
  }

  MemorySegment[] buffers() {
    return heap.buffers();
  }

  /**
   * Makes the copies of a column's views, from row {@code at} of {@code views}, refer to the heap.
   */
  void keep(Column column, int from, int count, MemorySegment views, int at) {
    MemorySegment[] source = column.base().buffers();
    if (column.isConstant()) {
      long high = heap.keep(Slots.low(views, at), Slots.high(views, at), source);
      for (long row = at; row < at + count; row++) {
        Slots.setLong(views, 2 * row + 1, high);
      }
    } else if (!column.isFlat() && remember(column.base(), count)) {
      keepEntries(column.values(), from, count, source, views, at);
    } else {
      keepEach(source, views, at, count);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private boolean remember(Column current, int rows) {
    if (current != dictionary) {
      dictionary = current;
      rowsOfDictionary = 0;
      remembering = false;
    }
    rowsOfDictionary += rows;
    if (!remembering && rowsOfDictionary * ENTRIES_PER_ROW >= current.size()) {
      kept = memory.ensure(kept, (long) current.size() * Long.BYTES, 0);
      kept.asSlice(0, (long) current.size() * Long.BYTES).fill((byte) NOT_KEPT);
      remembering = true;
    }
    return remembering;
  }

  private void keepEntries(
      MemorySegment indexes,
      int from,
      int count,
      MemorySegment[] source,
      MemorySegment views,
      long at) {
    for (int i = 0; i < count; i++) {
      long low = Slots.low(views, at + i);
      if ((int) low > Views.MAX_INLINE) {
        int entry = Slots.getInt(indexes, from + i);
        long high = Slots.getLong(kept, entry);
        if (high == NOT_KEPT) {
          high = heap.keep(low, Slots.high(views, at + i), source);
          Slots.setLong(kept, entry, high);
        }
        Slots.setLong(views, 2 * (at + i) + 1, high);
      }
    }
  }

  private void keepEach(MemorySegment[] source, MemorySegment views, int at, int count) {
    for (int row = at; row < at + count; row++) {
      long low = Slots.low(views, row);
      if ((int) low > Views.MAX_INLINE) {
        Slots.setLong(views, 2L * row + 1, heap.keep(low, Slots.high(views, row), source));
      }
    }
  }
}
