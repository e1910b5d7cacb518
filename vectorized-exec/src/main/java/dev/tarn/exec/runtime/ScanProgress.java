package dev.tarn.exec.runtime;

import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how much of its tables a query has read. Each table is weighted by its number of rows. Any
 * thread may read the progress.
 */
final class ScanProgress {
  /**
   * The progress when all scans have finished. The remainder stands for the work after the last
   * scan.
   */
  private static final double SHARE_OF_SCANS = 0.95;

  private final IdentityHashMap<Operator, TableScan> parts = new IdentityHashMap<>();
  private final LongAdder rows = new LongAdder();

  /** One operator that reads a table. */
  final class TableScan {
    private final double weight;
    private final AtomicInteger done = new AtomicInteger();
    private volatile int morsels = 1;

    private TableScan(double weight) {
      this.weight = weight;
    }

    void start(int count) {
      done.set(count == 0 ? 1 : 0);
      morsels = Math.max(1, count);
    }

    void addRows(int count) {
      rows.add(count);
    }

    void endMorsel() {
      done.incrementAndGet();
    }
  }

  void expect(Operator operator) {
    double weight = operator.rowsToRead();
    if (weight > 0) {
      synchronized (this) {
        parts.put(operator, new TableScan(weight));
      }
    }
    operator.inputs().forEach(this::expect);
  }

  synchronized @Nullable TableScan part(Operator operator) {
    return parts.get(operator);
  }

  long rows() {
    return rows.sum();
  }

  synchronized double fraction() {
    double total = 0;
    double done = 0;
    for (TableScan part : parts.values()) {
      total += part.weight;
      done += part.weight * Math.min(1, (double) part.done.get() / part.morsels);
    }
    return total == 0 ? 0 : SHARE_OF_SCANS * done / total;
  }
}
