package dev.tarn.exec.sort;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The stable order of a table's rows.
 *
 * @param rows for each position, the 32-bit number of the row that belongs there
 * @param boundaries for each position a byte that says how its row differs from the one before
 */
public record RowOrder(MemorySegment rows, MemorySegment boundaries) {
  /** All keys are equal. */
  public static final byte TIE = 0;

  /** The group keys are equal, and another key is not. */
  public static final byte NEW_VALUE = 1;

  /** A group key differs, or this is the first row. */
  public static final byte NEW_GROUP = 2;

  /**
   * Sorts a table whose key columns are in {@linkplain SlotForm#key comparable form}.
   *
   * @param groupKeys how many of the first keys are group keys
   */
  public static RowOrder of(
      RowTable table, List<SortKey> keys, int groupKeys, Workers workers, Allocator memory) {
    int size = table.size();
    RowOrder order =
        new RowOrder(memory.allocate((long) size * Integer.BYTES), memory.allocate(size));
    workers.forBlocks(size, (_, from, to) -> order.start(from, to));
    order.setBoundary(0, NEW_GROUP);
    List<KeyPart> parts = NormalizedKey.parts(table, keys, groupKeys, workers);
    if (size > 1 && !parts.isEmpty()) {
      try (Allocator scratch = memory.child()) {
        new RadixSort(parts, order, size, scratch).run(workers);
      }
    }
    return order;
  }

  /** Frees an order that was made in the given memory. */
  public void free(Allocator memory) {
    memory.free(rows);
    memory.free(boundaries);
  }

  public int row(int position) {
    return Slots.getInt(rows, position);
  }

  public byte boundary(int position) {
    return boundaries.get(Slots.BYTE, position);
  }

  void setBoundary(int position, byte boundary) {
    boundaries.set(Slots.BYTE, position, boundary);
  }

  private void start(int from, int to) {
    boundaries.asSlice(from, to - from).fill(TIE);
    for (int row = from; row < to; row++) {
      Slots.setInt(rows, row, row);
    }
  }
}
