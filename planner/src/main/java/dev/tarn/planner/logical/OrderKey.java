package dev.tarn.planner.logical;

import java.util.List;

/** One item of an ORDER BY. */
public record OrderKey(Variable variable, boolean descending, boolean nullsFirst) {
  public static List<Variable> variables(List<OrderKey> keys) {
    return Lists.map(keys, OrderKey::variable);
  }
}
