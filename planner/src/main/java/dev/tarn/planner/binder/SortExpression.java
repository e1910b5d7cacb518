package dev.tarn.planner.binder;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.ExpressionSyntax.SortItem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An item of an ORDER BY, bound but not yet a column. */
record SortExpression(Rex expression, boolean descending, boolean nullsFirst) {
  SortExpression(Rex expression, SortItem item) {
    this(expression, item.descending(), item.nullsFirst());
  }

  static List<SortExpression> bind(List<SortItem> items, Scope scope) {
    return Lists.map(items, item -> new SortExpression(scope.bind(item.expression()), item));
  }

  /** The keys of a plan node. A repeated one could decide nothing, and is left out. */
  static List<OrderKey> keys(List<SortExpression> items, Function<Rex, Variable> column) {
    Map<Variable, OrderKey> keys = new LinkedHashMap<>();
    for (SortExpression item : items) {
      Variable variable = column.apply(item.expression());
      keys.putIfAbsent(variable, new OrderKey(variable, item.descending(), item.nullsFirst()));
    }
    return List.copyOf(keys.values());
  }
}
