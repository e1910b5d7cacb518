package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.exec.hash.Hashing;
import dev.tarn.exec.row.ColumnSlicer;
import dev.tarn.exec.row.RowTable;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.memory.MemoryAccount;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * One worker's top-N threshold for each group that already has enough rows, as far as memory
 * allows. A row finds its group's bound by the hash of its group keys. Finding the wrong bound does
 * no harm, since the comparison always keeps a row that belongs to another group.
 */
final class GroupBounds implements TopNThreshold {
  /**
   * A generous estimate of the memory for one key of one bound, so that the bounds leave room for
   * rows.
   */
  private static final long BYTES_PER_KEY = 128;

  private final SortLayout layout;
  private final MemoryAccount memory;
  private final KeyComparer comparer;
  private final ColumnBuffer[] groupBuffers;
  private final List<ColumnBuilder> builders;
  private final ColumnSlicer[] slicers;
  private final long[] hashes = new long[Batch.MAX_ROWS];
  private final int[] boundRows = new int[Batch.MAX_ROWS];
  private List<Column> bounds = List.of();

  /**
   * A hash table. An entry is 0 if it is empty, and otherwise holds the high half of a hash and a
   * bound's row number plus one.
   */
  private MemorySegment entries = MemorySegment.NULL;

  private long mask;

  GroupBounds(SortLayout layout, MemoryAccount memory) {
    this.layout = layout;
    this.memory = memory;
    comparer = new KeyComparer(memory);
    groupBuffers = ColumnBuffer.array(memory, layout.groupKeys());
    builders = layout.types().stream().map(type -> new ColumnBuilder(type, memory)).toList();
    slicers = new ColumnSlicer[layout.groupKeys()];
    Arrays.setAll(slicers, _ -> new ColumnSlicer(memory));
  }

  @Override
  public int select(Batch batch, int[] selected) {
    if (bounds.isEmpty()) {
      return TopNThreshold.selectAll(batch, selected);
    }
    hash(i -> groupBuffers[i].widen(batch.column(groupColumn(i))), batch.size());
    findBounds(entries, mask, hashes, batch.size(), boundRows);
    return comparer.selectAhead(
        batch,
        new KeyComparer.Pairing(bounds, boundRows),
        layout.keys(),
        layout.groupKeys(),
        true,
        selected);
  }

  @Override
  public void tighten(RowTable table, MemorySegment lastRows, int groups) {
    long room = memory.allowance() / (BYTES_PER_KEY * layout.keys().size());
    int count = (int) Math.min(groups, Math.max(room, Batch.MAX_ROWS));
    if (count == 0) {
      return;
    }
    for (int column : layout.keys().stream().mapToInt(SortKey::column).distinct().toArray()) {
      ColumnBuilder builder = builders.get(column);
      builder.clear();
      for (int i = 0; i < count; i++) {
        builder.append(table.column(column), Slots.getInt(lastRows, i));
      }
    }
    bounds = builders.stream().map(ColumnBuilder::build).toList();
    index(count);
  }

  private void index(int count) {
    mask = (4L * Integer.highestOneBit(count)) - 1;
    memory.free(entries);
    entries = memory.allocateZeroed((mask + 1) * Long.BYTES);
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      memory.checkCancelled();
      int start = from;
      int rows = Math.min(Batch.MAX_ROWS, count - from);
      hash(i -> slicers[i].slice(bounds.get(groupColumn(i)), start, rows), rows);
      for (int i = 0; i < rows; i++) {
        long entry = (hashes[i] & (-1L << Integer.SIZE)) | (from + i + 1);
        Slots.setLong(entries, findSlot(entries, mask, hashes[i]), entry);
      }
    }
  }

  private int groupColumn(int key) {
    return layout.keys().get(key).column();
  }

  private void hash(IntFunction<Column> groupKey, int count) {
    Column[] keys = new Column[layout.groupKeys()];
    Arrays.setAll(keys, groupKey);
    Hashing.hash(keys, count, hashes);
  }

  private static void findBounds(
      MemorySegment entries, long mask, long[] hashes, int count, int[] boundRows) {
    for (int i = 0; i < count; i++) {
      boundRows[i] =
          Math.max((int) Slots.getLong(entries, findSlot(entries, mask, hashes[i])) - 1, 0);
    }
  }

  private static long findSlot(MemorySegment entries, long mask, long hash) {
    for (long slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = Slots.getLong(entries, slot);
      if ((entry ^ hash) >>> Integer.SIZE == 0 || entry == 0) {
        return slot;
      }
    }
  }
}
