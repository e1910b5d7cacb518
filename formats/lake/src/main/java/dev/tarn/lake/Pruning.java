package dev.tarn.lake;

import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Skips files by the values that a scan's filters allow when it starts, including the filters from
 * joins.
 */
public final class Pruning {
  private final Map<Integer, Domain> domains = new TreeMap<>();
  private final ScanContext context;

  public Pruning(ScanRequest request) {
    context = request.context();
    for (ScanFilter filter : request.filters()) {
      for (int column : filter.columns()) {
        domains.merge(column, filter.domain(column), Domain::intersect);
      }
    }
    domains.values().removeIf(Domain.ALL::equals);
  }

  /** The domains of the columns that have one. */
  public Map<Integer, Domain> domains() {
    return domains;
  }

  public boolean admits(DataFileMetadata file) {
    context.checkCancelled();
    for (Map.Entry<Integer, Domain> domain : domains.entrySet()) {
      if (!file.bounds(domain.getKey()).admits(domain.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** Tells EXPLAIN ANALYZE of files that never reach the reader. */
  public void countSkipped(long files) {
    context.count("files skipped", files);
  }

  /** A domain's ranges, or the one range that spans them if a library would be slow on so many. */
  public static List<Domain.Range> fewRanges(Domain domain) {
    List<Domain.Range> ranges = domain.ranges();
    return ranges.size() <= 200
        ? ranges
        : List.of(Domain.Range.between(ranges.getFirst().low(), ranges.getLast().high()));
  }
}
