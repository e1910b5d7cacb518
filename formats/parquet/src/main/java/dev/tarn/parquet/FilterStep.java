package dev.tarn.parquet;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.type.Layout;
import dev.tarn.parquet.column.ColumnReader;
import dev.tarn.parquet.column.Dictionary;
import dev.tarn.parquet.column.Workspace;
import dev.tarn.parquet.encoding.Selection;
import dev.tarn.runtime.Inlining;
import org.jspecify.annotations.Nullable;

/** One thread's test of one filter, and what it has observed of its cost and its effect. */
final class FilterStep {
  /** A hint that passes more than this share of the rows rests for a while. */
  private static final double WEAK_HINT = 0.85;

  /** So many rows are tested before a hint is judged. */
  private static final int ROWS_TO_JUDGE = 2048;

  private static final int LONGEST_REST = 256;

  private final ScanFilter filter;
  private final int[] columns;
  private final ScanFilter.Tester tester;
  private final @Nullable DictionaryFilter verdicts;
  private double tested;
  private double passed;
  private double nanos;
  private int rest = 8;
  private int restLeft;

  FilterStep(ScanFilter filter, int batchSize, Allocator memory) {
    this.filter = filter;
    columns = filter.columns().stream().mapToInt(Integer::intValue).toArray();
    tester = filter.newTester(memory);
    verdicts =
        columns.length == 1 && !filter.canFail()
            ? new DictionaryFilter(tester, batchSize, memory)
            : null;
  }

  ScanFilter filter() {
    return filter;
  }

  /** Leaves in the window only the rows that pass. */
  void apply(RowWindow window, FileReader file, Workspace workspace) {
    if (restLeft > 0) {
      restLeft--;
      return;
    }
    int before = window.selection().count();
    // Loading a page costs the same whichever filter asks first.
    long start = System.nanoTime() - workspace.loadNanos();
    test(window, file);
    nanos += (double) (System.nanoTime() - workspace.loadNanos() - start);
    tested += before;
    passed += window.selection().count();
    if (filter.isOptional() && tested >= ROWS_TO_JUDGE && passed > WEAK_HINT * tested) {
      // It is tried again later, since it may tighten and the data may be clustered.
      restLeft = rest;
      rest = Math.min(2 * rest, LONGEST_REST);
      forget(1.0 / 16);
    }
  }

  private void test(RowWindow window, FileReader file) {
    boolean encoded = columns.length == 1 && skipHopelessPages(window, file);
    int rows = window.selection().count();
    if (rows == 0) {
      return;
    }
    Column[] values = new Column[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = file.column(columns[i]).values(window, encoded);
    }
    if (verdicts != null && encoded && values[0].dictionary() != null) {
      window.keep(Inlining.apart(() -> verdicts.select(values[0], window.candidates())));
    } else {
      window.keep(
          Inlining.apart(() -> tester.select(new Batch(rows, values), window.candidates())));
    }
  }

  /**
   * Drops, unread, the pages whose dictionary has no passing entry.
   *
   * @return whether the next page has a dictionary whose entries are better tested than its rows
   */
  private boolean skipHopelessPages(RowWindow window, FileReader file) {
    while (window.selection().count() > 0) {
      ColumnReader.EncodedPage page = file.column(columns[0]).encodedPage(window);
      if (page == null || !isWorthTesting(page.dictionary(), window, file)) {
        break;
      }
      if (verdicts == null || verdicts.test(page.dictionary())) {
        return true;
      }
      window.dropUntil(page.end());
    }
    return false;
  }

  /**
   * Whether the dictionary has fewer entries than this filter is likely to see rows in the row
   * group.
   */
  private boolean isWorthTesting(Dictionary dictionary, RowWindow window, FileReader file) {
    Selection rows = window.selection();
    long expected = (file.groupRows() - window.firstRow()) * rows.count() / rows.span();
    boolean isText = file.column(columns[0]).type().layout() == Layout.VIEW;
    return (verdicts != null && verdicts.covers(dictionary))
        || dictionary.size() <= (isText ? expected : expected / 2);
  }

  /** The time that it takes to reject one row. Filters with the least run first. */
  double rank() {
    return tested == 0 ? Double.MAX_VALUE : (nanos + 1) / (tested - passed + tested / 1000);
  }

  /** Gives what was observed so far only this weight from now on. */
  void forget(double weight) {
    tested *= weight;
    passed *= weight;
    nanos *= weight;
  }
}
