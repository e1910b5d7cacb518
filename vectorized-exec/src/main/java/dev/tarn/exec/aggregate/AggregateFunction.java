package dev.tarn.exec.aggregate;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.AggregateWorkspace;
import dev.tarn.exec.aggregate.state.Finisher;
import dev.tarn.exec.aggregate.state.FoldApplier;
import dev.tarn.exec.aggregate.state.Quantile;
import dev.tarn.exec.aggregate.state.StateKind;
import dev.tarn.exec.hash.StateHeap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An aggregate function for given argument types. */
public final class AggregateFunction {
  private final String name;
  private final Implementation implementation;

  AggregateFunction(String name, Implementation implementation) {
    this.name = name;
    this.implementation = implementation;
  }

  /** The function's own name, also if it was found by an alias. */
  public String name() {
    return name;
  }

  /** The types that the arguments must be cast to. */
  public List<Type> argumentTypes() {
    return implementation.argumentTypes();
  }

  public Type resultType() {
    return implementation.resultType();
  }

  /** The size of one of its {@link States}. */
  public int stateWords() {
    return state().words();
  }

  /** Whether finishing a state takes time for each of its rows. */
  public boolean isHolistic() {
    return state().has(StateKind.Trait.HOLISTIC);
  }

  /** Whether the result may depend on the order of the rows. */
  public boolean isOrderSensitive() {
    return state().has(StateKind.Trait.ORDERED);
  }

  /** Whether the function computes in floating point, so that the order changes its rounding. */
  boolean roundsAtEachRow() {
    return resultType() == ScalarType.DOUBLE
        && !ignoresRepeats()
        && argumentTypes().stream().anyMatch(type -> type.layout() == Layout.DOUBLE);
  }

  /** Whether the result is the same with and without DISTINCT. */
  public boolean ignoresRepeats() {
    return state().has(StateKind.Trait.IGNORES_REPEATS);
  }

  /** The quantile that this function is, for callers that can find values by rank on their own. */
  public Optional<Quantile> quantile() {
    return implementation.holistic() instanceof Quantile quantile
        ? Optional.of(quantile)
        : Optional.empty();
  }

  /** An accumulator for one thread. Those that share a heap can combine each other's states. */
  public Accumulator newAccumulator(StateHeap heap, Allocator memory, Runnable checkCancelled) {
    AggregateWorkspace workspace = new AggregateWorkspace(heap.newWriter(), memory, checkCancelled);
    return new Accumulator(new FoldApplier(state(), workspace), newFinisher(workspace));
  }

  Implementation implementation() {
    return implementation;
  }

  StateKind state() {
    return implementation.state();
  }

  Finisher newFinisher(AggregateWorkspace workspace) {
    return implementation.finishers().apply(workspace);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AggregateFunction function
        && name.equals(function.name)
        && argumentTypes().equals(function.argumentTypes());
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, argumentTypes());
  }

  @Override
  public String toString() {
    return name;
  }
}
