package dev.tarn.exec.hash;

import dev.tarn.api.column.Column;

/** A way to place a batch's rows in groups by looking up only some of them. */
interface Shortcut {
  /** What {@link #choose} returns for keys that do not suit it. */
  int UNFIT = -1;

  /** Lists the rows to look up in {@link Scratch#chosen}, and returns their number. */
  int choose(Column[] keys, int count);

  /** Fills {@link Scratch#groups}, given the {@link Scratch#chosenGroups}. */
  void spread(int chosen, int count);
}
