package dev.tarn.parquet;

import dev.tarn.api.table.Scan;
import java.util.ArrayList;
import java.util.List;

/** One pass over a list of Parquet files. */
final class ParquetScan implements Scan {
  private final ScanPlan plan;
  private final List<Split> splits;
  private final ScanFigures figures = new ScanFigures();
  private final List<SplitReader> readers = new ArrayList<>();

  ParquetScan(ScanPlan plan) {
    this.plan = plan;
    splits = SplitPlanner.plan(plan);
  }

  @Override
  public int splitCount() {
    return splits.size();
  }

  @Override
  public synchronized Reader newReader() {
    readers.add(new SplitReader(plan, splits, figures));
    return new CoalescingReader(readers.getLast(), plan);
  }

  @Override
  public synchronized void close() {
    readers.forEach(SplitReader::close);
    readers.clear();
    figures.report(plan.context(), plan.files().size());
  }
}
