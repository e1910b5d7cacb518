package dev.tarn.lake;

import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanRequest;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Records one statement's scans of a table. Their filters decide which concurrent changes conflict
 * with the statement's write.
 */
final class Scans {
  private final Queue<Map<Integer, Domain>> domains = new ConcurrentLinkedQueue<>();

  void add(ScanRequest request) {
    domains.add(new Pruning(request).domains());
  }

  /** For each scan so far, the values that a row must have for it to matter. */
  List<Map<Integer, Domain>> domains() {
    return List.copyOf(domains);
  }
}
