package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;

/** Adds rows and other states to states, for one thread. */
public interface Fold {
  /**
   * Adds each row to the state {@code groups[row]}, in order. The arguments come in any encoding,
   * without the NULLs that the {@link StateKind} skips.
   */
  void update(States states, int[] groups, Column[] arguments, int count);

  /**
   * Adds the rows of each state {@code from[i]} after those of {@code to[i]}, in constant time. A
   * source does not change, and must get no {@link #update} afterwards: the two may share memory.
   */
  void combine(States source, int[] from, States target, int[] to, int count);

  /**
   * A fold that is faster when it takes one state's rows at a time, with the state in registers.
   */
  interface Reduction extends Fold {
    /** Like {@link #update}, adding each cluster to the state of its number. */
    void reduce(States states, Clusters clusters, Column[] arguments);
  }
}
