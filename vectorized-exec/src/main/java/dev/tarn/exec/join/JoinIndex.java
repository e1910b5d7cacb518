package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.runtime.OperatorContext;

/**
 * Finds the build rows whose keys match those of a probe row. All rows of a batch advance through
 * their candidates together, one step at a time, so that their cache misses overlap.
 */
interface JoinIndex {
  Lookup newLookup(OperatorContext context);

  /** One thread's use of the index. */
  interface Lookup {
    /** Finds the first candidate of each probe row that has any. {@code keys} are in key form. */
    void first(Batch keys, RowPairs candidates);

    /** Moves each pair on to its probe row's next candidate, and drops it if there is none. */
    void advance(RowPairs candidates);
  }
}
