package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;

/** The update and combine steps of an aggregate function. It is for one thread. */
public interface Fold {
  /**
   * Adds each row to the state {@code groups[row]}, in order. The arguments come in any encoding,
   * without the NULLs that the {@link StateKind} skips.
   */
  void update(States states, int[] groups, Column[] arguments, int count);

  /**
   * Merges each state {@code from[i]} into the state {@code to[i]} in constant time, as if its rows
   * came after the target's. The source does not change, but it must not be {@linkplain #update
   * updated} afterwards, because the two states may then share memory.
   */
  void combine(States source, int[] from, States target, int[] to, int count);

  /**
   * A fold that is faster when it takes one state's rows at a time, with the state in registers.
   */
  interface Reduction extends Fold {
    /** Like {@link #update}, but adds the rows of each group to that group's state in one go. */
    void reduce(States states, RowsByGroup rowsByGroup, Column[] arguments);
  }
}
