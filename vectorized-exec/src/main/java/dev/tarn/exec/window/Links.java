package dev.tarn.exec.window;

import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/** Pairs of a source and a target state, which wait to be applied in one call and in order. */
final class Links {
  final int[] sources;
  final int[] targets;
  int size;

  Links(int capacity) {
    sources = new int[capacity];
    targets = new int[capacity];
  }

  void add(int source, int target) {
    sources[size] = source;
    targets[size++] = target;
  }

  /** Adds each source from {@code from} to {@code to}, exclusive. */
  void addAll(int from, int to, int target) {
    for (int source = from; source < to; source++) {
      add(source, target);
    }
  }

  int room() {
    return sources.length - size;
  }

  /** Applies and forgets the pairs, whose sources are states. */
  void combine(Accumulator accumulator, States source, States target) {
    accumulator.combine(source, sources, target, targets, size);
    size = 0;
  }

  /** Applies and forgets the pairs, whose sources are ranks of rows. */
  void update(Accumulator accumulator, Arguments.Reader arguments, States target) {
    if (size > 0) {
      accumulator.update(target, targets, arguments.gather(sources, size), size);
      size = 0;
    }
  }
}
