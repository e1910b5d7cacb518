package dev.tarn.exec.hash;

import dev.tarn.api.column.Column;

/**
 * A way to find the groups of all rows of a batch while looking up only some of them in the hash
 * table.
 */
interface LookupShortcut {
  /** What {@link #chooseRows} returns if this shortcut does not work for the keys. */
  int NOT_APPLICABLE = -1;

  /** Lists the rows to look up in {@link LookupArrays#chosen}, and returns their number. */
  int chooseRows(Column[] keys, int count);

  /**
   * Fills {@link LookupArrays#groups} for all rows, from the {@link LookupArrays#chosenGroups} of
   * the rows that were looked up.
   */
  void assignGroups(int chosen, int count);
}
