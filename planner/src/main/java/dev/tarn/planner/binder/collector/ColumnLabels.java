package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;

/** Names for the columns that a plan computes on the way, which only EXPLAIN shows. */
public final class ColumnLabels {
  private ColumnLabels() {}

  public static String of(Rex expression) {
    return expression instanceof Variable variable ? variable.name() : "expression";
  }
}
