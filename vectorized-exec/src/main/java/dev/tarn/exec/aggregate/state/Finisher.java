package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;

/** Reads an aggregate's results from its states, for one thread. */
public interface Finisher {
  /** The results of {@code count} states, which do not change. Valid until the next call. */
  Column finish(States states, int first, int count);
}
