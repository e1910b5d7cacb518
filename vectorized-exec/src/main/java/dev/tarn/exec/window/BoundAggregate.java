package dev.tarn.exec.window;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.AggregateFunction;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.hash.StateHeap;

/** An aggregate function together with its arguments and the memory for its states. */
record BoundAggregate(
    AggregateFunction function,
    AggregateArguments arguments,
    StateHeap heap,
    Allocator memory,
    Runnable checkCancelled) {
  BoundAggregate(
      AggregateFunction function,
      AggregateArguments arguments,
      Allocator memory,
      Runnable checkCancelled) {
    this(function, arguments, new StateHeap(memory), memory, checkCancelled);
  }

  Accumulator newAccumulator() {
    return function.newAccumulator(heap, memory, checkCancelled);
  }

  /** Room for states, which must be cleared before use. */
  States allocate(int count) {
    return new States(memory.allocate(bytes(count)), function.stateWords(), 0);
  }

  void clear(States states, int first, int count) {
    states.memory().asSlice(bytes(first), bytes(count)).fill((byte) 0);
  }

  private long bytes(int states) {
    return (long) states * function.stateWords() * Long.BYTES;
  }
}
