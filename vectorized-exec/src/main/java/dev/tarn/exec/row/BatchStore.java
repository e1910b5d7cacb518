package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.StringHeap;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Copies of batches, in the order in which one thread appends them. Small batches are joined, and a
 * batch may be split. Once the appending is done, any thread can read.
 */
public final class BatchStore {
  private static final int SMALLEST_BATCH = 32;

  private final int batchSize;
  private final BumpAllocator slots;
  private final StringHeap strings;
  private final StoredColumn[] columns;
  private int[] sizes = new int[4];
  private int batchCount;
  private int room;
  private long rowCount;

  /** Makes an empty store, whose batches will have at most {@code batchSize} rows. */
  public BatchStore(List<Type> types, int batchSize, Allocator memory) {
    this.batchSize = batchSize;
    slots = new BumpAllocator(memory);
    strings = new StringHeap(memory);
    ColumnBuffer scratch = new ColumnBuffer(memory);
    columns = new StoredColumn[types.size()];
    for (int i = 0; i < columns.length; i++) {
      Type type = types.get(i);
      columns[i] =
          type.isNested()
              ? new StoredNested(type, memory)
              : new StoredSlots(type, slots, new StringCopier(strings, memory), scratch);
    }
  }

  /** Copies a batch whose columns may be in any encoding. */
  public void append(Batch batch) {
    append(batch, 0, batch.size());
  }

  /** Copies the rows of a batch from {@code start} to {@code end}. */
  public void append(Batch batch, int start, int end) {
    for (int from = start; from < end; ) {
      if (room == 0) {
        startBatch(end - from);
      }
      int count = Math.min(room, end - from);
      for (int i = 0; i < columns.length; i++) {
        columns[i].append(batch.column(i), from, count);
      }
      sizes[batchCount - 1] += count;
      rowCount += count;
      room -= count;
      from += count;
    }
  }

  public long rowCount() {
    return rowCount;
  }

  public int batchCount() {
    return batchCount;
  }

  /**
   * One batch, of flat columns, valid as long as the store's memory is. The views in all columns
   * that are not nested refer to the same {@link #strings()}.
   */
  public Batch batch(int index) {
    Column[] read = new Column[columns.length];
    Arrays.setAll(read, i -> columns[i].read(index));
    return new Batch(sizes[index], read);
  }

  /** The buffers that hold long strings. */
  public MemorySegment[] strings() {
    return Arrays.copyOf(strings.buffers(), strings.bufferCount());
  }

  /** Frees all but the strings and the nested columns. The store cannot be used afterwards. */
  public void freeSlots() {
    slots.free();
  }

  /** Capacities double, so that a store of few rows stays small. */
  private void startBatch(int wanted) {
    room = (int) Math.min(batchSize, Math.max(Math.max(wanted, SMALLEST_BATCH), rowCount));
    if (batchCount == sizes.length) {
      sizes = Arrays.copyOf(sizes, 2 * batchCount);
    }
    batchCount++;
    for (StoredColumn column : columns) {
      column.startBatch(room);
    }
  }
}
