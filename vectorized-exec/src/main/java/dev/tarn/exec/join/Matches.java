package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.runtime.Inlining;

/** One thread's cursor over the pairs whose keys match, for one probe batch at a time. */
final class Matches {
  private final JoinIndex.Lookup lookup;
  private final KeyCheck check;
  private final Pairs walking;
  private Batch keys = Batch.of(0);

  /** Walks an index's candidates, and keeps those that pass the check. */
  Matches(JoinIndex index, KeyCheck check, OperatorContext context) {
    this.lookup = index.newLookup(context);
    this.check = check;
    walking = new Pairs(context.batchSize());
  }

  void start(Batch probeKeys) {
    keys = probeKeys;
    Inlining.runApart(() -> lookup.first(keys, walking));
  }

  /** Fills {@code pairs}, possibly with none, or returns false if all candidates have been seen. */
  boolean next(Pairs pairs) {
    if (walking.count == 0) {
      return false;
    }
    pairs.count = 0;
    do {
      pairs.append(walking);
      lookup.advance(walking);
    } while (walking.count > 0 && pairs.count + walking.count <= pairs.probe.length);
    Inlining.runApart(() -> check.apply(keys, pairs));
    return true;
  }

  /** Stops the search for each probe row whose state is no longer {@link RowStates#UNMATCHED}. */
  void dropSettled(byte[] states) {
    int kept = 0;
    for (int i = 0; i < walking.count; i++) {
      int row = walking.probe[i];
      walking.probe[kept] = row;
      walking.build[kept] = walking.build[i];
      kept += (states[row] - 1) >>> 31;
    }
    walking.count = kept;
  }
}
