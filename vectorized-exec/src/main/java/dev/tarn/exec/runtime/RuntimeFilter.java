package dev.tarn.exec.runtime;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;

/**
 * A hint, found while the query runs, that rows whose {@code column} fails a test cannot reach the
 * result.
 */
public record RuntimeFilter(int column, Test test) {
  /** The same hint on the column that this one is a copy of. */
  public RuntimeFilter on(int otherColumn) {
    return new RuntimeFilter(otherColumn, test);
  }

  /**
   * A test on one value of the column's type. It cannot fail, and it may get stricter over time.
   */
  public interface Test {
    /** A superset of the values that pass now. */
    Domain domain();

    /** A tester of one-column batches, for one thread. */
    ScanFilter.Tester newTester(Allocator memory);
  }
}
