package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.runtime.OperatorContext;
import java.util.Arrays;

/** Pairs every probe row with every build row: a nested loop. */
record LoopIndex(int rows) implements JoinIndex, JoinIndex.Lookup {
  @Override
  public Lookup newLookup(OperatorContext context) {
    return this;
  }

  @Override
  public void first(Batch keys, RowPairs candidates) {
    System.arraycopy(RowPairs.IN_ORDER, 0, candidates.probe, 0, keys.size());
    candidates.count = keys.size();
    moveTo(0, candidates);
  }

  @Override
  public void advance(RowPairs candidates) {
    moveTo(candidates.build[0] + 1, candidates);
  }

  private void moveTo(int position, RowPairs candidates) {
    if (position == rows) {
      candidates.count = 0;
    }
    Arrays.fill(candidates.build, 0, candidates.count, position);
  }
}
