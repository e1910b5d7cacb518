package dev.tarn.planner.binder;

/**
 * What the expressions of one SELECT leave to be computed beneath them. Each aggregate, window
 * function, set-returning call and random value is bound as a variable, and defined here.
 */
final class Block {
  final Aggregation aggregation = new Aggregation();
  final Windows windows = new Windows();
  final SetReturning setReturning = new SetReturning();
  final VolatileCalls draws = new VolatileCalls();
  final Aliases aliases = new Aliases();
  final ColumnChoice columnChoice = new ColumnChoice();
}
