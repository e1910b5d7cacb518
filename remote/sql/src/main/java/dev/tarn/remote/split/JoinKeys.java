package dev.tarn.remote.split;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Works out the key values that a join's filter allows in a scan. */
final class JoinKeys {
  private static final int MAX_LISTED = 10_000;
  private static final long MAX_SPAN = 1 << 24;

  private JoinKeys() {}

  /**
   * A hint lists only a few hundred keys, and gives the range of more. Testing each integer of that
   * range takes milliseconds, which is far less than fetching the rows that it rules out.
   */
  static Domain of(ScanFilter hint, Type type, Allocator parent) {
    Domain domain = hint.domain(hint.columns().getFirst());
    if (domain.ranges().size() != 1
        || !(domain.ranges().getFirst().low() instanceof Long low)
        || !(domain.ranges().getFirst().high() instanceof Long high)
        || Long.compareUnsigned(high - low, MAX_SPAN) > 0) {
      return domain;
    }
    try (Allocator memory = parent.child("Join keys")) {
      ScanFilter.Tester tester = hint.newTester(memory);
      ColumnBuilder candidates = new ColumnBuilder(type, memory);
      int[] passed = new int[Batch.MAX_ROWS];
      List<Domain.Range> keys = new ArrayList<>();
      for (long offset = 0;
          offset <= high - low && keys.size() <= MAX_LISTED;
          offset += Batch.MAX_ROWS) {
        int size = (int) Math.min(Batch.MAX_ROWS, high - low - offset + 1);
        candidates.clear();
        for (int i = 0; i < size; i++) {
          candidates.appendLong(low + offset + i);
        }
        int count = tester.select(Batch.of(size, candidates.build()), passed);
        for (int i = 0; i < count; i++) {
          Long key = low + offset + passed[i];
          keys.add(Domain.Range.between(key, key));
        }
      }
      return keys.size() > MAX_LISTED || keys.size() > (high - low) / 2
          ? domain
          : new Domain(keys, domain.containsNull());
    }
  }
}
