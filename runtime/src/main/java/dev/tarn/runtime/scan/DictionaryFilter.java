package dev.tarn.runtime.scan;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Which entries of a chunk's dictionary pass a filter, so that each row costs one look-up. */
final class DictionaryFilter {
  private final ScanFilter.Tester tester;
  private final int batchSize;
  private final Allocator memory;
  private final ColumnBuffer part;
  private int[] passed = {};
  private MemorySegment passes = MemorySegment.NULL;
  private @Nullable Column tested;
  private boolean anyPasses;

  DictionaryFilter(ScanFilter.Tester tester, int batchSize, Allocator memory) {
    this.tester = tester;
    this.batchSize = batchSize;
    this.memory = memory;
    part = new ColumnBuffer(memory);
  }

  boolean covers(Column entries) {
    return tested == entries;
  }

  /** Tests the entries, unless that is done already, and says whether any passes. */
  boolean test(Column entries) {
    if (covers(entries)) {
      return anyPasses;
    }
    passes = memory.ensure(passes, entries.size(), 0);
    passes.asSlice(0, entries.size()).fill((byte) 0);
    tested = entries;
    anyPasses = false;
    for (int from = 0; from < entries.size(); from += batchSize) {
      testPart(entries, from, Math.min(batchSize, entries.size() - from));
    }
    return anyPasses;
  }

  private void testPart(Column entries, int from, int size) {
    if (passed.length < size) {
      passed = new int[batchSize];
    }
    for (int i = 0; i < size; i++) {
      passed[i] = from + i;
    }
    int count = tester.select(Batch.of(size, part.gather(entries, passed, size)), passed);
    for (int i = 0; i < count; i++) {
      passes.set(Slots.BYTE, (long) from + passed[i], (byte) 1);
    }
    anyPasses |= count > 0;
  }

  /** Finds the passing rows of a column of indexes into the tested dictionary. */
  int select(Column column, int[] selected) {
    return select(column.values(), column.size(), passes, selected);
  }

  private static int select(MemorySegment indexes, int rows, MemorySegment passes, int[] selected) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      selected[count] = row;
      count += passes.get(Slots.BYTE, Slots.getInt(indexes, row));
    }
    return count;
  }
}
