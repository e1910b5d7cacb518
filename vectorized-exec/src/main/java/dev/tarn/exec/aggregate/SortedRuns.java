package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.hash.Rows;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One worker's groups, for as long as the only key is an integer that arrives in ascending order.
 * Each run of equal keys is a group, so nothing is hashed.
 */
final class SortedRuns {
  /** The groups of one batch, in rows that have the key and then the states. */
  record Chunk(Rows rows, int size) {
    long firstKey() {
      return rows.get(0, 0);
    }

    long lastKey() {
      return rows.get(size - 1, 0);
    }

    States states() {
      return new States(rows.memory(), rows.stride(), 1);
    }

    Chunk withoutFirst() {
      return new Chunk(rows.from(1), size - 1);
    }

    GroupBatch read(Type keyType, ColumnBuffer buffer) {
      MemorySegment keys = buffer.values(Layout.LONG, size);
      for (int row = 0; row < size; row++) {
        Slots.setLong(keys, row, rows.get(row, 0));
      }
      Column[] columns = {Column.flat(keyType, Layout.LONG, size, keys, null)};
      return new GroupBatch(size, columns, states());
    }
  }

  private final int stride;
  private final Allocator memory;
  private final StateHeap.Writer heap;
  private final ColumnBuffer flat;
  private final int[] groups;
  private final List<Chunk> chunks = new ArrayList<>();

  SortedRuns(int stateWords, int batchSize, Allocator allocator) {
    stride = 1 + stateWords;
    memory = allocator.child();
    heap = new StateHeap(memory).newWriter();
    flat = new ColumnBuffer(memory);
    groups = new int[batchSize];
  }

  List<Chunk> chunks() {
    return chunks;
  }

  /** Makes groups for a batch, or returns null if its keys are not in order. */
  @Nullable GroupAssignment assignGroups(Column column, int count) {
    Column key = flat.flatten(column);
    MemorySegment validity = key.validity();
    MemorySegment keys = key.values();
    if ((validity != null && Bitmaps.count(validity, count) < count)
        || (!chunks.isEmpty() && Slots.getLong(keys, 0) < chunks.getLast().lastKey())) {
      return null;
    }
    int runs = numberRuns(keys, count, groups);
    if (runs == 0) {
      return null;
    }
    long bytes = (long) runs * stride * Long.BYTES;
    long reference = heap.allocate(bytes);
    Rows rows =
        new Rows(heap.buffer(reference).asSlice(StateHeap.offset(reference), bytes), stride);
    rows.clear(0, runs);
    writeKeys(keys, count, groups, rows);
    chunks.add(new Chunk(rows, runs));
    return new GroupAssignment(chunks.getLast().states(), groups, runs);
  }

  /** Hands all groups to a consumer, and frees them. */
  void drain(Type keyType, Consumer<GroupBatch> consumer) {
    chunks.forEach(chunk -> consumer.accept(chunk.read(keyType, flat)));
    memory.close();
  }

  /**
   * Writes the run number of each row. Returns the number of runs, or zero if the keys are not in
   * ascending order.
   */
  private static int numberRuns(MemorySegment keys, int count, int[] runOfRow) {
    long previous = Slots.getLong(keys, 0);
    int run = 0;
    for (int row = 0; row < count; row++) {
      long key = Slots.getLong(keys, row);
      if (key < previous) {
        return 0;
      }
      long change = key ^ previous;
      run += (int) ((change | -change) >>> 63);
      runOfRow[row] = run;
      previous = key;
    }
    return run + 1;
  }

  private static void writeKeys(MemorySegment keys, int count, int[] runOfRow, Rows rows) {
    for (int row = 0; row < count; row++) {
      rows.set(runOfRow[row], 0, Slots.getLong(keys, row));
    }
  }
}
