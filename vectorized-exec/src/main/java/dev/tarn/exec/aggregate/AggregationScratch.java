package dev.tarn.exec.aggregate;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.aggregate.state.Workspace;
import dev.tarn.exec.hash.Scratch;
import java.util.IdentityHashMap;

/** What one worker uses for all the tables of an aggregate operator. */
final class AggregationScratch {
  private final Scratch scratch;
  private final Workspace workspace;
  private final IdentityHashMap<StateLayout, StateUpdater> updaters = new IdentityHashMap<>();

  AggregationScratch(Workspace workspace, int batchSize) {
    this.workspace = workspace;
    Allocator memory = workspace.memory();
    memory.chargePlan(Scratch.BYTES_PER_ROW * batchSize);
    scratch = new Scratch(batchSize);
  }

  Scratch scratch() {
    return scratch;
  }

  StateUpdater updater(StateLayout layout) {
    return updaters.computeIfAbsent(
        layout, _ -> new StateUpdater(layout, workspace, scratch.batchSize()));
  }
}
