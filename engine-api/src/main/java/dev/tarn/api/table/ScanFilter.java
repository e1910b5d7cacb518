package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import java.util.List;

/** A condition that a scan can test while it reads, to spare decoding the rows that fail it. */
public interface ScanFilter {
  /** The table's columns that the condition reads. */
  List<Integer> columns();

  /**
   * A superset of the values that a passing row has in one of {@link #columns()}, for pruning. It
   * may shrink while the query runs, so a scan asks again for each split.
   */
  Domain domain(int column);

  /**
   * Whether testing a row can raise an error. Such a filter may see only rows that are not deleted
   * and have passed all earlier filters that are not optional. Other filters can run in any order,
   * and on a dictionary's entries.
   */
  boolean canFail();

  /**
   * Whether this is only a hint from a join or a top-N, which a scan drops if it rejects little.
   */
  boolean isOptional();

  /** A tester for one thread. */
  Tester newTester(Allocator memory);

  /** Tests rows for one thread. */
  interface Tester {
    /**
     * Finds the rows that pass. Dictionary columns are welcome: an entry is tested only once.
     *
     * @param batch the filter's columns, in the order of {@link ScanFilter#columns()}
     * @param selected receives the passing rows, ascending; it has room for the whole batch
     * @return how many passed
     */
    int select(Batch batch, int[] selected);
  }
}
