package dev.tarn.exec.runtime;

import java.util.List;

/** The end of a pipeline. Each worker fills its own state, and one step combines the states. */
public interface Sink<S extends BatchConsumer> {
  /** Called at most once for each worker. */
  S newState(Worker worker);

  /** Called once, after the last batch, with all states that were made: possibly none. */
  default void combine(List<S> states) {}
}
