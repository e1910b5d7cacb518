package dev.tarn.exec.window;

import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/**
 * A queue of updates to aggregate states, which are applied together and in order. Each one adds a
 * source, which is a row or another state, to a target state.
 */
final class StateUpdates {
  final int[] sources;
  final int[] targets;
  int size;

  StateUpdates(int capacity) {
    sources = new int[capacity];
    targets = new int[capacity];
  }

  void add(int source, int target) {
    sources[size] = source;
    targets[size++] = target;
  }

  /** Queues an update of the target for each source from {@code from} to {@code to}, exclusive. */
  void addAll(int from, int to, int target) {
    for (int source = from; source < to; source++) {
      add(source, target);
    }
  }

  int room() {
    return sources.length - size;
  }

  /** Applies the updates and clears the queue. The sources are states. */
  void combine(Accumulator accumulator, States source, States target) {
    accumulator.combine(source, sources, target, targets, size);
    size = 0;
  }

  /** Applies the updates and clears the queue. The sources are ranks of rows. */
  void update(Accumulator accumulator, AggregateArguments.Reader arguments, States target) {
    if (size > 0) {
      accumulator.update(target, targets, arguments.gather(sources, size), size);
      size = 0;
    }
  }
}
