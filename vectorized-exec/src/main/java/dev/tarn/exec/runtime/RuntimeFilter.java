package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import java.util.List;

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
   * A pipeline that surely drops the rows that fail these filters. An operator that combines input
   * rows, and hands filters to its input, needs it: the input may drop only some rows of a group,
   * and no expression may see what is computed from the rest.
   */
  public static Pipeline enforce(
      List<RuntimeFilter> filters, int width, OperatorContext context, Pipeline output) {
    Pipeline pipeline = output;
    for (RuntimeFilter filter : filters) {
      pipeline =
          pipeline.prepend(
              (_, next) ->
                  new RowSelector(filter.newTester(context.memory()), width, context, next));
    }
    return pipeline;
  }

  private ScanFilter.Tester newTester(Allocator memory) {
    ScanFilter.Tester tester = test.newTester(memory);
    return (batch, selected) ->
        tester.select(Batch.of(batch.size(), batch.column(column)), selected);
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
