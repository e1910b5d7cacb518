package dev.tarn.exec.row;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Gathers rows of a flat column, or NULL where there is no row, for one thread. */
public final class OptionalGather {
  /** Stands for no row. */
  public static final int NO_ROW = -1;

  private final Allocator memory;
  private final ColumnBuffer present;
  private final ColumnBuffer absent;
  private int[] readable = {};
  private @Nullable Column onlyNull;

  public OptionalGather(Allocator memory) {
    this.memory = memory;
    present = new ColumnBuffer(memory);
    absent = new ColumnBuffer(memory);
  }

  /** A flat column that the caller may overwrite, valid until the next call. */
  public Column gather(Column column, int[] rows, int count) {
    if (readable.length < count) {
      readable = new int[count];
    }
    boolean allPresent = replaceMissing(rows, count, readable);
    Column gathered =
        present.gather(column.size() > 0 ? column : onlyNull(column.type()), readable, count);
    if (allPresent) {
      return gathered;
    }
    MemorySegment validity = absent.validity(count);
    markPresent(rows, count, validity);
    MemorySegment gatheredValidity = gathered.validity();
    if (gatheredValidity != null) {
      Bitmaps.and(validity, gatheredValidity, validity, count);
    }
    return gathered.withValidity(validity);
  }

  private Column onlyNull(Type type) {
    if (onlyNull == null) {
      ColumnBuilder builder = new ColumnBuilder(type, memory);
      builder.appendNull();
      onlyNull = builder.build();
    }
    return onlyNull;
  }

  private static boolean replaceMissing(int[] rows, int count, int[] readable) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= rows[i];
      readable[i] = Math.max(rows[i], 0);
    }
    return signs >= 0;
  }

  private static void markPresent(int[] rows, int count, MemorySegment validity) {
    for (int start = 0; start < count; start += Long.SIZE) {
      int end = Math.min(count, start + Long.SIZE);
      long missing = 0;
      for (int i = start; i < end; i++) {
        missing |= (long) (rows[i] >>> 31) << i;
      }
      Slots.setLong(validity, start >>> 6, ~missing);
    }
  }
}
