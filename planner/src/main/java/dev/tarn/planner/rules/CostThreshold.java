package dev.tarn.planner.rules;

/**
 * Decides when the cost-based rules apply.
 *
 * @param leastRows the fewest rows for which such a rule is worth trying. With 0 it applies
 *     wherever it is valid, whatever it costs, so that tests on small tables reach it.
 */
public record CostThreshold(int leastRows) {
  public static final CostThreshold DEFAULT = new CostThreshold(50_000);

  public boolean ignoresCost() {
    return leastRows == 0;
  }

  public boolean isReachedBy(double rows) {
    return ignoresCost() || rows >= leastRows;
  }
}
