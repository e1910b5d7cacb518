package dev.tarn.exec.row;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Copies runs of stored rows into one contiguous column for each field. */
final class Concatenation {
  private static final int MAX_ROWS = Integer.MAX_VALUE - Workers.BLOCK_ROWS;

  /**
   * Rows of one stored batch, whose store's string buffers are numbered from {@code firstBuffer}.
   */
  private record Piece(Batch batch, int from, int count, int firstBuffer) {}

  /** How far a store has been read. */
  private static final class Cursor {
    final int firstBuffer;
    int batch;
    long batchStart;

    Cursor(int firstBuffer) {
      this.firstBuffer = firstBuffer;
    }
  }

  private final TreeMap<Integer, Piece> piecesByStart = new TreeMap<>();
  private final IdentityHashMap<BatchStore, Cursor> cursors = new IdentityHashMap<>();
  private final List<MemorySegment> buffers = new ArrayList<>();
  private int size;

  /** The runs of each store must come in the store's order. */
  Concatenation(List<RowRun> runs) {
    runs.forEach(this::add);
  }

  RowTable copy(List<Type> types, Workers workers, Allocator memory) {
    MemorySegment[] strings = buffers.toArray(MemorySegment[]::new);
    Column[] columns = new Column[types.size()];
    Arrays.setAll(columns, i -> allocate(i, types.get(i), strings, memory));
    workers.forBlocks(size, (_, from, to) -> copyBlock(columns, from, to));
    cursors.keySet().forEach(BatchStore::freeSlots);
    return new RowTable(size, List.of(columns));
  }

  private void add(RowRun run) {
    if (run.to() - run.from() > MAX_ROWS - size) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED, "A sort or a window can hold at most " + MAX_ROWS + " rows");
    }
    Cursor cursor = cursors.computeIfAbsent(run.store(), this::open);
    for (long row = run.from(); row < run.to(); ) {
      Batch batch = run.store().batch(cursor.batch);
      long batchEnd = cursor.batchStart + batch.size();
      if (row < batchEnd) {
        int count = (int) (Math.min(batchEnd, run.to()) - row);
        piecesByStart.put(
            size, new Piece(batch, (int) (row - cursor.batchStart), count, cursor.firstBuffer));
        size += count;
        row += count;
      }
      if (row >= batchEnd) {
        cursor.batch++;
        cursor.batchStart = batchEnd;
      }
    }
  }

  private Cursor open(BatchStore store) {
    Cursor cursor = new Cursor(buffers.size());
    buffers.addAll(Arrays.asList(store.strings()));
    return cursor;
  }

  private Column allocate(int index, Type type, MemorySegment[] strings, Allocator memory) {
    Layout layout = type.isWide() ? Layout.LONG : type.layout();
    boolean hasNulls = false;
    for (Piece piece : piecesByStart.values()) {
      Column column = piece.batch.column(index);
      hasNulls |= column.mayHaveNulls();
      layout = column.layout() == Layout.INT128 ? Layout.INT128 : layout;
    }
    return RowTable.allocate(
        type, layout, size, hasNulls, layout == Layout.VIEW ? strings : Column.NO_BUFFERS, memory);
  }

  private void copyBlock(Column[] columns, int from, int to) {
    for (Column column : columns) {
      MemorySegment validity = column.validity();
      if (validity != null) {
        Bitmaps.fill(validity.asSlice(from / Byte.SIZE), to - from, true);
      }
    }
    piecesByStart
        .subMap(piecesByStart.floorKey(from), to)
        .forEach(
            (start, piece) -> {
              int at = Math.max(start, from);
              int count = Math.min(start + piece.count, to) - at;
              for (int i = 0; i < columns.length; i++) {
                copy(piece.batch.column(i), piece.from + at - start, count, columns[i], at);
                if (piece.firstBuffer > 0 && columns[i].layout() == Layout.VIEW) {
                  renumberBuffers(columns[i].values(), at, at + count, piece.firstBuffer);
                }
              }
            });
  }

  private static void copy(Column source, int from, int count, Column target, int at) {
    SlotCopies.copy(source, from, count, target.layout(), target.values(), at);
    MemorySegment nulls = source.validity();
    if (nulls != null) {
      SlotCopies.copyNulls(nulls, from, count, Objects.requireNonNull(target.validity()), at);
    }
  }

  private static void renumberBuffers(MemorySegment views, int from, int to, int firstBuffer) {
    for (int row = from; row < to; row++) {
      int isLong = (Views.MAX_INLINE - Views.length(views, row)) >> 31;
      Slots.setLong(views, 2L * row + 1, Slots.high(views, row) + (firstBuffer & isLong));
    }
  }
}
