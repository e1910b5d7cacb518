package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;

/**
 * Collects the calls of functions like {@code random()} in one SELECT. Each must be evaluated once
 * for a row, although BETWEEN, CASE and aliases repeat the expressions that contain it.
 */
public final class VolatileCallCollector {
  private final IdentityHashMap<SqlNode, Variable> variables = new IdentityHashMap<>();
  private final Map<Variable, Rex> pending = new HashMap<>();

  public Variable variable(SqlNode node, Call call) {
    return variables.computeIfAbsent(
        node,
        _ -> {
          Variable variable = new Variable(call.name(), call.type());
          pending.put(variable, call);
          return variable;
        });
  }

  /**
   * Adds a column to a plan for each call that these expressions read and that is not computed yet.
   */
  public Rel computeFor(Rel plan, Collection<? extends Rex> readers) {
    if (pending.isEmpty()) {
      return plan;
    }
    List<Variable> needed = Lists.filter(Rexes.variables(readers), pending::containsKey);
    return Project.extend(
        plan, needed, Lists.map(needed, each -> Objects.requireNonNull(pending.remove(each))));
  }

  /** Adds a column for each call that is not computed yet. */
  public Rel computeRemaining(Rel plan) {
    return computeFor(plan, List.copyOf(pending.keySet()));
  }
}
