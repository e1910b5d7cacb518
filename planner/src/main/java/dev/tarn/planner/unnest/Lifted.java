package dev.tarn.planner.unnest;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.List;

/**
 * A correlated plan as an uncorrelated one: for any outer row, the original's rows are those of
 * {@code plan} that pass {@code conditions}.
 *
 * @param copies the plan's own column for the {@link Bits} of each outer variable, once it has been
 *     joined with their values. The conditions then say just that the two are the same. Otherwise
 *     empty.
 * @param order the order that the original's rows have
 */
record Lifted(Rel plan, List<Rex> conditions, List<Variable> copies, List<OrderKey> order) {
  static Lifted open(Rel plan, List<Rex> conditions) {
    return new Lifted(plan, conditions, List.of(), List.of());
  }

  static Lifted closed(Rel plan, List<? extends Rex> outer, List<Variable> copies) {
    return new Lifted(plan, SetOperations.same(outer, copies), copies, List.of());
  }

  boolean isClosed() {
    return !copies.isEmpty();
  }

  Lifted with(Rel newPlan) {
    return new Lifted(newPlan, conditions, copies, order);
  }

  Lifted ordered(List<OrderKey> newOrder) {
    return new Lifted(plan, conditions, copies, newOrder);
  }

  /** The plan's columns that the conditions read. */
  List<Variable> keys() {
    return Lists.filter(Rexes.variables(conditions), plan.outputSet()::contains);
  }
}
