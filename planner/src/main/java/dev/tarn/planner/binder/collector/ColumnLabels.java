package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;

/** Names the intermediate columns of a plan. Only EXPLAIN shows these names. */
public final class ColumnLabels {
  private ColumnLabels() {}

  public static String of(Rex expression) {
    return expression instanceof Variable variable ? variable.name() : "expression";
  }
}
