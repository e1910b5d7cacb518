package dev.tarn.planner.lowering;

import dev.tarn.exec.expression.Expression;
import dev.tarn.exec.expression.ProjectOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.sort.SortKey;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An operator, and where its batches hold each variable or computed expression. */
record LoweredPlan(Operator operator, Map<Rex, Integer> positions) {
  static LoweredPlan of(Operator operator, List<? extends Rex> columns) {
    Map<Rex, Integer> positions = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      positions.put(columns.get(i), i);
    }
    return new LoweredPlan(operator, positions);
  }

  int width() {
    return operator.types().size();
  }

  int position(Rex column) {
    return Objects.requireNonNull(positions.get(column), () -> "No input has the column " + column);
  }

  List<Integer> positionsOf(List<? extends Rex> columns) {
    return Lists.map(columns, this::position);
  }

  Expression expression(Rex expression) {
    return Rexes.lower(expression, this::position);
  }

  List<SortKey> sortKeys(List<OrderKey> keys) {
    return Lists.map(
        keys, key -> new SortKey(position(key.variable()), key.descending(), key.nullsFirst()));
  }

  /** Returns the same column positions for a parent operator that passes all columns through. */
  LoweredPlan under(Operator parent) {
    return new LoweredPlan(parent, positions);
  }

  /** Adds a column for each of these expressions that does not have one yet. */
  LoweredPlan including(List<? extends Rex> expressions) {
    return Lists.all(expressions, positions::containsKey)
        ? this
        : exactly(Lists.distinct(Lists.concat(positions.keySet(), expressions)));
  }

  /** The same rows with just these columns, in this order. */
  LoweredPlan exactly(List<? extends Rex> expressions) {
    boolean same = expressions.size() == width();
    for (int i = 0; same && i < expressions.size(); i++) {
      same = positions.getOrDefault(expressions.get(i), -1) == i;
    }
    return same
        ? this
        : of(new ProjectOperator(operator, Lists.map(expressions, this::expression)), expressions);
  }
}
