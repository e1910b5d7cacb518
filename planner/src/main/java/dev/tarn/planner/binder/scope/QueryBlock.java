package dev.tarn.planner.binder.scope;

import dev.tarn.planner.binder.collector.AggregateCollector;
import dev.tarn.planner.binder.collector.GeneratorCollector;
import dev.tarn.planner.binder.collector.VolatileCallCollector;
import dev.tarn.planner.binder.collector.WindowCollector;

/**
 * What the expressions of one SELECT leave to be computed beneath them. Each aggregate, window
 * function, set-returning call and random value is bound as a variable, and defined here.
 */
public final class QueryBlock {
  public final AggregateCollector aggregation = new AggregateCollector();
  public final WindowCollector windows = new WindowCollector();
  public final GeneratorCollector generators = new GeneratorCollector();
  public final VolatileCallCollector volatileCalls = new VolatileCallCollector();
  public final NamedWindows namedWindows = new NamedWindows();
  public final Aliases aliases = new Aliases();
  public final ColumnsExpansion columnsExpansion = new ColumnsExpansion();
}
