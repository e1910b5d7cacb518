package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;

/** Computes an aggregate's final results from its states. It is for one thread. */
public interface Finisher {
  /**
   * Returns the results of {@code count} states, without changing the states. The column is valid
   * until the next call.
   */
  Column finish(States states, int first, int count);
}
