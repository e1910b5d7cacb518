package dev.tarn.exec.aggregate;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.aggregate.state.AggregateWorkspace;
import dev.tarn.exec.hash.LookupArrays;
import java.util.IdentityHashMap;

/**
 * The temporary arrays and state updaters that one worker shares among all hash tables of an
 * aggregate operator.
 */
final class AggregationScratch {
  private final LookupArrays scratch;
  private final AggregateWorkspace workspace;
  private final IdentityHashMap<StateLayout, StateUpdater> updaters = new IdentityHashMap<>();

  AggregationScratch(AggregateWorkspace workspace, int batchSize) {
    this.workspace = workspace;
    Allocator memory = workspace.memory();
    memory.chargePlan(LookupArrays.BYTES_PER_ROW * batchSize);
    scratch = new LookupArrays(batchSize);
  }

  LookupArrays scratch() {
    return scratch;
  }

  StateUpdater updater(StateLayout layout) {
    return updaters.computeIfAbsent(
        layout, _ -> new StateUpdater(layout, workspace, scratch.batchSize()));
  }
}
