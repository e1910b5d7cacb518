package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.runtime.OperatorContext;

/**
 * Finds the build rows whose keys match a probe row's. All rows of a batch walk their candidates
 * side by side, a step at a time, so that their cache misses overlap.
 */
interface JoinIndex {
  Lookup newLookup(OperatorContext context);

  /** One thread's use of the index. */
  interface Lookup {
    /** Finds the first candidate of each probe row that has any. {@code keys} are in key form. */
    void first(Batch keys, Pairs candidates);

    /** Moves each pair on to its probe row's next candidate, and drops it if there is none. */
    void advance(Pairs candidates);
  }
}
