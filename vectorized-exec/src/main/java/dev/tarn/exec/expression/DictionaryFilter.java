package dev.tarn.exec.expression;

import dev.tarn.api.column.Column;
import dev.tarn.exec.kernel.Selections;

/** Which entries of a dictionary pass a filter, so that a row costs one look-up. */
final class DictionaryFilter {
  private final RowFilter filter;
  private final EvaluationScope entries;
  private int[] passingEntries = {};
  private byte[] passes = {};
  private int passing;

  DictionaryFilter(RowFilter filter, EvaluationScope entries) {
    this.filter = filter;
    this.entries = entries;
  }

  /** Tests the entries that the scope now holds. */
  DictionaryFilter refresh() {
    passingEntries = Selections.ensure(passingEntries, entries.size());
    passing = filter.select(passingEntries);
    passes = new byte[entries.size()];
    for (int i = 0; i < passing; i++) {
      passes[passingEntries[i]] = 1;
    }
    return this;
  }

  int select(Column encoded, int[] selected) {
    if (passing == passes.length) {
      return Selections.all(encoded.size(), selected);
    }
    return passing == 0
        ? 0
        : Selections.byTable(encoded.values(), passes, encoded.size(), selected);
  }
}
