package dev.tarn.planner;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.runtime.ExecutionSettings;
import dev.tarn.planner.logical.BoundQuery;
import dev.tarn.planner.logical.ConstantFolder;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.offload.Offloading;
import dev.tarn.planner.optimizer.Optimizer;
import dev.tarn.planner.rules.CostThreshold;
import dev.tarn.planner.unnest.Expander;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns bound queries into operators. */
public final class Planner {
  private final ExecutionSettings settings;
  private final MemoryPool pool;
  private final Set<String> disabledPasses;
  private final CostThreshold threshold;

  /**
   * A planner.
   *
   * @param pool lends the memory for folding constants
   * @param disabledPasses some of {@link #optionalPasses()}
   */
  public Planner(
      ExecutionSettings settings,
      MemoryPool pool,
      Set<String> disabledPasses,
      CostThreshold threshold) {
    this.threshold = threshold;
    this.settings = settings;
    this.pool = pool;
    this.disabledPasses = Set.copyOf(disabledPasses);
  }

  /** The names of the passes that can be switched off, in the order in which they run. */
  public static List<String> optionalPasses() {
    return Optimizer.optionalPasses();
  }

  public QueryPlan plan(BoundQuery query, Offloading offloading) {
    try (Allocator memory = pool.newAllocator("Planning")) {
      AtomicBoolean foldedClock = new AtomicBoolean();
      ConstantFolder folder =
          new ConstantFolder(settings.onClockRead(() -> foldedClock.set(true)), memory);
      Set<String> notes = new LinkedHashSet<>();
      LogicalPlan expanded = Expander.run(query, folder);
      Optimizer.Options options = new Optimizer.Options(folder, disabledPasses, threshold, true);
      LogicalPlan local = offloading.apply(expanded, options, notes::add);
      LogicalPlan plan = Optimizer.run(local, options);
      boolean reusable = local == expanded && !foldedClock.get();
      return new QueryPlan(query.fields(), plan, settings, List.copyOf(notes), reusable);
    }
  }
}
