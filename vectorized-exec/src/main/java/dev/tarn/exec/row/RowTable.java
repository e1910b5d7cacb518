package dev.tarn.exec.row;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Any number of rows, as one flat column for each field, so that a row's number finds its values.
 * No column is nested: {@link SlotForm} packs those first.
 */
public record RowTable(int size, List<Column> columns) {
  /**
   * Copies runs of rows, in their order. The stores cannot be used afterwards, but their memory
   * still holds the table's long strings.
   */
  public static RowTable concatenate(
      List<Type> types, List<RowRun> runs, Workers workers, Allocator memory) {
    return new Concatenation(runs).copy(types, workers, memory);
  }

  /** A flat column of any size, with arbitrary slots and validity bits. */
  public static Column allocate(
      Type type,
      Layout layout,
      int size,
      boolean nullable,
      MemorySegment[] buffers,
      Allocator memory) {
    MemorySegment values = memory.allocate(((long) size * layout.bytes()) + Views.SLACK);
    MemorySegment validity = nullable ? memory.allocate(Bitmaps.bytes(size) + Long.BYTES) : null;
    return Column.flat(type, layout, size, values, validity, buffers);
  }

  /** Frees the slots of a column from {@link #allocate} or {@link #concatenate}. */
  public static void free(Column column, Allocator memory) {
    memory.free(column.values());
    memory.free(Objects.requireNonNullElse(column.validity(), MemorySegment.NULL));
  }

  public Column column(int index) {
    return columns.get(index);
  }

  /**
   * The first {@code fields} columns of the rows whose 32-bit numbers are the first {@code count}
   * in {@code rows}. This table is freed on the way, so it must be in the same memory.
   */
  public RowTable reorder(
      int fields, MemorySegment rows, int count, Workers workers, Allocator memory) {
    columns.subList(fields, columns.size()).forEach(column -> free(column, memory));
    List<Column> reordered = new ArrayList<>();
    for (Column source : columns.subList(0, fields)) {
      Column target =
          allocate(
              source.type(),
              source.layout(),
              count,
              source.mayHaveNulls(),
              source.buffers(),
              memory);
      workers.forBlocks(count, (_, from, to) -> gather(source, rows, from, to, target));
      free(source, memory);
      reordered.add(target);
    }
    return new RowTable(count, reordered);
  }

  private static void gather(Column source, MemorySegment rows, int from, int to, Column target) {
    if (source.layout().words() == 1) {
      gatherWords(source.values(), rows, from, to, target.values());
    } else {
      gatherPairs(source.values(), rows, from, to, target.values());
    }
    MemorySegment validity = source.validity();
    if (validity != null) {
      gatherBits(validity, rows, from, to, Objects.requireNonNull(target.validity()));
    }
  }

  private static void gatherWords(
      MemorySegment source, MemorySegment rows, int from, int to, MemorySegment target) {
    for (int i = from; i < to; i++) {
      Slots.setLong(target, i, Slots.getLong(source, Slots.getInt(rows, i)));
    }
  }

  private static void gatherPairs(
      MemorySegment source, MemorySegment rows, int from, int to, MemorySegment target) {
    for (int i = from; i < to; i++) {
      int row = Slots.getInt(rows, i);
      Slots.setPair(target, i, Slots.low(source, row), Slots.high(source, row));
    }
  }

  private static void gatherBits(
      MemorySegment source, MemorySegment rows, int from, int to, MemorySegment target) {
    for (int start = from; start < to; start += Long.SIZE) {
      int end = Math.min(to, start + Long.SIZE);
      long word = 0;
      for (int i = start; i < end; i++) {
        word |= (long) Bitmaps.bit(source, Slots.getInt(rows, i)) << i;
      }
      Slots.setLong(target, start >>> 6, word);
    }
  }
}
