package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.state.Finisher;
import dev.tarn.exec.aggregate.state.FoldApplier;
import dev.tarn.exec.aggregate.state.States;

/** Computes one aggregate over {@link States} that the caller keeps, for one thread. */
public final class Accumulator {
  private final FoldApplier applier;
  private final Finisher finisher;

  Accumulator(FoldApplier applier, Finisher finisher) {
    this.applier = applier;
    this.finisher = finisher;
  }

  /** Adds each row of a batch to the state {@code targets[row]}, in order. */
  public void update(States states, int[] targets, Column[] arguments, int count) {
    applier.apply(states, targets, null, arguments, null, count);
  }

  /** See {@link Fold#combine}. */
  public void combine(States source, int[] from, States target, int[] to, int count) {
    applier.fold().combine(source, from, target, to, count);
  }

  /** See {@link Finisher#finish}. */
  public Column finish(States states, int first, int count) {
    return finisher.finish(states, first, count);
  }
}
