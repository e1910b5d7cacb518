package dev.tarn.iceberg;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The keys of equality deletes, each with the sequence number of its latest delete. NULL matches
 * NULL. One thread adds keys and indexes them, and then any thread may test rows.
 */
final class DeletedKeys {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private final Allocator memory;
  private final ColumnBuilder[] builders;
  private final ColumnBuilder sequenceBuilder;
  private final Keys added;
  private Column[] keys = {};
  private MemorySegment sequenceNumbers = MemorySegment.NULL;

  /**
   * Open addressing. A slot has the high half of a hash, and in its low half a key's row plus 1.
   */
  private MemorySegment slots = MemorySegment.NULL;

  private long mask;

  /** A struct among the types stands for the one field that it leads to. */
  DeletedKeys(List<Type> types, Allocator memory) {
    this.memory = memory;
    builders =
        types.stream()
            .map(type -> new ColumnBuilder(leaf(type), memory))
            .toArray(ColumnBuilder[]::new);
    sequenceBuilder = new ColumnBuilder(ScalarType.BIGINT, memory);
    added = new Keys(builders.length, memory);
  }

  private static Type leaf(Type type) {
    if (type.isNested() && !(type instanceof StructType struct && struct.fields().size() == 1)) {
      throw TarnException.unsupported("An equality delete on a column of type " + type);
    }
    return type.isNested() ? leaf(type.children().getFirst()) : type;
  }

  void add(Batch batch, long sequenceNumber) {
    Column[] columns = added.of(batch);
    for (int i = 0; i < builders.length; i++) {
      builders[i].appendAll(columns[i]);
    }
    for (int row = 0; row < batch.size(); row++) {
      sequenceBuilder.appendLong(sequenceNumber);
    }
  }

  void index() {
    keys = Arrays.stream(builders).map(ColumnBuilder::build).toArray(Column[]::new);
    sequenceNumbers = sequenceBuilder.build().values();
    int count = sequenceBuilder.size();
    mask = 4 * Long.highestOneBit(count | 1L) - 1;
    slots = memory.allocateZeroed((mask + 1) * Long.BYTES);
    for (int row = 0; row < count; row++) {
      memory.checkCancelledAt(row);
      long hash = hash(keys, row);
      long slot = find(keys, row, hash);
      if (latestDelete(slot) < Slots.getLong(sequenceNumbers, row)) {
        Slots.setLong(slots, slot, (hash & (-1L << 32)) | (row + 1L));
      }
    }
  }

  /** Selects the rows that no delete after {@code sequenceNumber} matches. */
  ScanFilter.Tester newTester(long sequenceNumber, Allocator testerMemory) {
    Keys probes = new Keys(builders.length, testerMemory);
    return (batch, selected) -> {
      Column[] columns = probes.of(batch);
      int count = 0;
      for (int row = 0; row < batch.size(); row++) {
        selected[count] = row;
        count += latestDelete(find(columns, row, hash(columns, row))) > sequenceNumber ? 0 : 1;
      }
      return count;
    };
  }

  private long latestDelete(long slot) {
    int entry = (int) Slots.getLong(slots, slot);
    return entry == 0 ? Long.MIN_VALUE : Slots.getLong(sequenceNumbers, entry - 1L);
  }

  /** The slot that holds a row's key, or the empty one where it would go. */
  private long find(Column[] columns, int row, long hash) {
    for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = Slots.getLong(slots, slot);
      if (entry == 0 || ((entry ^ hash) >>> 32 == 0 && isKey(columns, row, (int) entry - 1))) {
        return slot;
      }
    }
  }

  private boolean isKey(Column[] columns, int row, int key) {
    for (int i = 0; i < columns.length; i++) {
      if (!equal(columns[i], row, keys[i], key)) {
        return false;
      }
    }
    return true;
  }

  /** Whether rows of two flat columns of one layout have the same value. */
  static boolean equal(Column left, int leftRow, Column right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return left.isNull(leftRow) && right.isNull(rightRow);
    }
    long low = firstWord(left, leftRow);
    long otherLow = firstWord(right, rightRow);
    if (low != otherLow || left.layout().words() == 1) {
      return low == otherLow;
    }
    long high = Slots.high(left.values(), leftRow);
    long otherHigh = Slots.high(right.values(), rightRow);
    return left.layout() == Layout.VIEW
        ? Views.equal(low, high, left.buffers(), otherLow, otherHigh, right.buffers())
        : high == otherHigh;
  }

  private static long firstWord(Column column, int row) {
    return column.layout() == Layout.DOUBLE
        ? Double.doubleToLongBits(Slots.getDouble(column.values(), row))
        : Slots.getLong(column.values(), (long) row * column.layout().words());
  }

  private static long hash(Column[] columns, int row) {
    long hash = 0;
    for (Column column : columns) {
      hash =
          column.isNull(row)
              ? mix(hash, MIX)
              : mixRest(mix(hash, firstWord(column, row)), column, row);
    }
    return mix(hash, 0);
  }

  private static long mixRest(long hash, Column column, int row) {
    MemorySegment values = column.values();
    if (column.layout().words() == 1) {
      return hash;
    }
    if (column.layout() != Layout.VIEW || Views.length(values, row) <= Views.MAX_INLINE) {
      return mix(hash, Slots.high(values, row));
    }
    MemorySegment data = Views.data(values, column.buffers(), row);
    long last = Views.offset(values, row) + Views.length(values, row) - Long.BYTES;
    for (long at = Views.offset(values, row); at < last; at += Long.BYTES) {
      hash = mix(hash, data.get(Slots.LONG, at));
    }
    return mix(hash, data.get(Slots.LONG, last));
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * MIX;
    return product ^ (product >>> 32);
  }

  /** Makes a batch's key columns flat and of full width, with a NULL wherever a struct is NULL. */
  private static final class Keys {
    private final ColumnBuffer[] buffers;
    private final ColumnBuffer[] validities;

    Keys(int count, Allocator memory) {
      buffers = ColumnBuffer.array(memory, count);
      validities = ColumnBuffer.array(memory, count);
    }

    Column[] of(Batch batch) {
      Column[] columns = new Column[buffers.length];
      Arrays.setAll(columns, i -> leaf(buffers[i].widen(batch.column(i)), validities[i]));
      return columns;
    }

    private static Column leaf(Column column, ColumnBuffer buffer) {
      if (!column.type().isNested()) {
        return column;
      }
      MemorySegment valid = buffer.validity(column.size());
      Bitmaps.fill(valid, column.size(), true);
      for (Column level = column; ; level = level.children().getFirst()) {
        MemorySegment own = level.validity();
        if (own != null) {
          Bitmaps.and(valid, own, valid, column.size());
        }
        if (!level.type().isNested()) {
          return buffer.widen(level).withValidity(valid);
        }
      }
    }
  }
}
