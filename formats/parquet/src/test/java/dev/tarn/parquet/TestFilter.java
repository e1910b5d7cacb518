package dev.tarn.parquet;

import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import java.util.List;
import java.util.function.Predicate;

/** A filter on one column that tests row by row, with no kernel. */
record TestFilter(
    int column, Domain values, boolean canFail, boolean isOptional, Predicate<Object> test)
    implements ScanFilter {
  static TestFilter of(int column, Domain domain) {
    return new TestFilter(column, domain, false, false, value -> contains(domain, value));
  }

  static TestFilter equal(int column, Object value) {
    return of(column, Domain.of(List.of(Domain.Range.between(value, value)), false));
  }

  static TestFilter above(int column, Object value) {
    return of(column, Domain.of(List.of(new Domain.Range(value, false, null, true)), false));
  }

  static TestFilter below(int column, Object value) {
    return of(column, Domain.of(List.of(new Domain.Range(null, true, value, false)), false));
  }

  static boolean contains(Domain domain, Object value) {
    return value == null ? domain.containsNull() : domain.overlaps(value, value);
  }

  /** The same test, with nothing that a scan could prune or reorder by. */
  TestFilter opaque() {
    return new TestFilter(column, Domain.ALL, true, false, test);
  }

  @Override
  public List<Integer> columns() {
    return List.of(column);
  }

  @Override
  public Domain domain(int asked) {
    return values;
  }

  @Override
  public Tester newTester(Allocator memory) {
    return (batch, selected) -> {
      int count = 0;
      for (int row = 0; row < batch.size(); row++) {
        selected[count] = row;
        count += test.test(Values.get(batch.column(0), row)) ? 1 : 0;
      }
      return count;
    };
  }
}
