package dev.tarn.runtime.scan;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanFilter;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a scan's filters for one thread. It measures them, and runs them in the cheapest order that
 * is allowed.
 */
public final class FilterChain {
  private static final int WINDOWS_BETWEEN_REORDERINGS = 16;

  private final List<FilterStep> written;
  private List<FilterStep> order;
  private int windows;

  public FilterChain(List<ScanFilter> filters, int batchSize, Allocator memory) {
    written = filters.stream().map(filter -> new FilterStep(filter, batchSize, memory)).toList();
    order = written;
  }

  /** Leaves in the window only the rows that pass all filters and are not deleted. */
  public void apply(RowWindow window, WindowReader reader) {
    // Deletes seldom reject much, so they wait until a filter that can fail needs them.
    boolean deletesApplied = false;
    for (int i = 0; i < order.size() && window.selection().count() > 0; i++) {
      FilterStep step = order.get(i);
      if (!deletesApplied && step.filter().canFail()) {
        reader.dropDeleted(window);
        deletesApplied = true;
      }
      if (window.selection().count() > 0) {
        step.apply(window, reader);
      }
    }
    if (!deletesApplied) {
      reader.dropDeleted(window);
    }
    windows++;
    if (Integer.bitCount(windows) == 1 || windows % WINDOWS_BETWEEN_REORDERINGS == 0) {
      reorder();
    }
  }

  private void reorder() {
    List<FilterStep> waiting = new ArrayList<>(written);
    order = new ArrayList<>();
    while (!waiting.isEmpty()) {
      order.add(waiting.remove(cheapestAllowed(waiting)));
      order.getLast().forget(0.5);
    }
  }

  /**
   * Chooses the filter to run next. A filter that can fail must run after all required filters that
   * precede it in the query.
   */
  private static int cheapestAllowed(List<FilterStep> waiting) {
    int best = 0;
    boolean blocked = false;
    for (int i = 0; i < waiting.size(); i++) {
      FilterStep step = waiting.get(i);
      if (!(blocked && step.filter().canFail()) && step.rank() < waiting.get(best).rank()) {
        best = i;
      }
      blocked |= !step.filter().isOptional();
    }
    return best;
  }
}
