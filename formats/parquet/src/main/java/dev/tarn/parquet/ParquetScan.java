package dev.tarn.parquet;

import dev.tarn.api.table.Scan;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.scan.CoalescingReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** One pass over a list of Parquet files. */
final class ParquetScan implements Scan {
  private final ScanPlan plan;
  private final List<Split> splits;
  private final ScanMetrics metrics = new ScanMetrics();
  private final List<SplitReader> readers = new ArrayList<>();

  ParquetScan(ScanPlan plan) {
    this.plan = plan;
    splits = SplitPlanner.plan(plan);
  }

  @Override
  public int splitCount() {
    return splits.size();
  }

  List<Split> splits() {
    return splits;
  }

  @Override
  public Reader newReader() {
    return newReader(plan, splits::get);
  }

  /** Makes a reader that gets its files and footers from the given plan and splits. */
  synchronized Reader newReader(ScanPlan own, IntFunction<Split> splitAt) {
    readers.add(new SplitReader(own, splitAt, metrics));
    List<Type> types =
        own.request().columns().stream().map(column -> own.columns().get(column).type()).toList();
    return new CoalescingReader(readers.getLast(), own.request(), types);
  }

  @Override
  public synchronized void close() {
    readers.forEach(SplitReader::close);
    readers.clear();
    metrics.report(plan.context(), plan.files().size());
  }
}
