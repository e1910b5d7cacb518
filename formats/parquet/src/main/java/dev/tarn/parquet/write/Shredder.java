package dev.tarn.parquet.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.memory.HeapCharge;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Splits rows into the levels and the values of one leaf at a time, for one thread. */
final class Shredder {
  private static final int TARGET_ENTRIES = 1 << 15;

  /** The heap for each entry, in this class's arrays and in those of the encoders. */
  private static final long BYTES_PER_ENTRY = 16;

  private final ColumnBuffer gathered;
  private final ColumnBuffer widened;
  private final HeapCharge charge;
  private Column[] columns = {};
  private List<Leaf.Step> steps = List.of();
  private int[] slots = new int[Batch.MAX_ROWS];
  private int valueCount;

  /** The levels of the last call. Definitions are not set if every entry has a value. */
  char[] definitions = new char[Batch.MAX_ROWS];

  char[] repetitions = new char[Batch.MAX_ROWS];
  int entryCount;

  /** The row after the last one that the last call took. */
  int end;

  Shredder(Allocator memory) {
    gathered = new ColumnBuffer(memory);
    charge = new HeapCharge(memory);
    widened = new ColumnBuffer(memory);
  }

  /**
   * The leaf's values in a range of rows. They are valid until the next call. Long lists may end
   * the range early, so that the levels stay about as large as a page: {@link #end} tells where.
   */
  ValueSelection shred(Leaf leaf, Batch batch, int from, int to) {
    end = to;
    steps = leaf.steps();
    columns = new Column[steps.size()];
    for (int depth = 0; depth < columns.length; depth++) {
      int index = steps.get(depth).index();
      columns[depth] = depth == 0 ? batch.column(index) : columns[depth - 1].children().get(index);
    }
    if (columns.length == 1) {
      shredFlat(columns[0], from, to - from);
    } else {
      entryCount = 0;
      valueCount = 0;
      for (end = from; end < to && entryCount < TARGET_ENTRIES; end++) {
        walk(0, end, 0);
      }
    }
    Column column = columns[columns.length - 1];
    Column base = column.base();
    if (base.layout() == leaf.field().type().layout() || valueCount == 0) {
      return new ValueSelection(base, slots, valueCount, column.dictionary() != null);
    }
    Column wide = widened.widen(gathered.gather(base, slots, valueCount));
    number(slots, 0, valueCount);
    return new ValueSelection(wide, slots, valueCount, false);
  }

  private void shredFlat(Column column, int from, int count) {
    switch (column.encoding()) {
      case FLAT -> number(slots, from, count);
      case CONSTANT -> Arrays.fill(slots, 0, count, 0);
      case DICTIONARY -> MemorySegment.copy(column.values(), Slots.INT, 4L * from, slots, 0, count);
    }
    MemorySegment validity = column.base().validity();
    entryCount = count;
    valueCount = validity == null ? count : dropNulls(validity, slots, count, definitions);
    if (valueCount < count) {
      checkOptional(steps.getFirst());
    }
  }

  private static void number(int[] slots, int from, int count) {
    for (int i = 0; i < count; i++) {
      slots[i] = from + i;
    }
  }

  private static int dropNulls(MemorySegment validity, int[] slots, int count, char[] definitions) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      int bit = Bitmaps.bit(validity, slot);
      definitions[i] = (char) bit;
      slots[kept] = slot;
      kept += bit;
    }
    return kept;
  }

  private void walk(int depth, int row, int repetition) {
    Column column = columns[depth];
    Leaf.Step step = steps.get(depth);
    if (column.isNull(row)) {
      checkOptional(step);
      addEntry(step.definition(), repetition);
      return;
    }
    int slot = column.slot(row);
    if (depth == columns.length - 1) {
      addEntry(step.present(), repetition);
      slots[valueCount++] = slot;
    } else if (column.layout() == Layout.STRUCT) {
      walk(depth + 1, slot, repetition);
    } else {
      long list = Slots.getLong(column.values(), slot);
      if (Slots.listLength(list) == 0) {
        addEntry(step.present(), repetition);
      }
      for (int i = 0; i < Slots.listLength(list); i++) {
        walk(depth + 1, Slots.listOffset(list) + i, i == 0 ? repetition : step.repetition());
      }
    }
  }

  private void addEntry(int definition, int repetition) {
    if (entryCount == slots.length) {
      charge.cover(2 * BYTES_PER_ENTRY * entryCount);
      slots = Arrays.copyOf(slots, 2 * entryCount);
      definitions = Arrays.copyOf(definitions, 2 * entryCount);
      repetitions = Arrays.copyOf(repetitions, 2 * entryCount);
    }
    definitions[entryCount] = (char) definition;
    repetitions[entryCount++] = (char) repetition;
  }

  private static void checkOptional(Leaf.Step step) {
    if (step.required()) {
      throw new TarnException(
          SqlState.NOT_NULL_VIOLATION, "The column \"" + step.name() + "\" cannot be NULL");
    }
  }
}
