package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Collects the window functions of one SELECT. */
public final class WindowCollector {
  private record Use(BoundCall call, BoundWindow window, boolean ignoreNulls) {}

  private final Map<BoundWindow.Keys, Map<Use, Variable>> groups = new LinkedHashMap<>();
  private final List<Variable> results = new ArrayList<>();

  /** Adds a call, and returns the variable for its value. Equal calls share one variable. */
  public Variable add(BoundCall call, BoundWindow window, boolean ignoreNulls) {
    return groups
        .computeIfAbsent(window.keys(), _ -> new LinkedHashMap<>())
        .computeIfAbsent(
            new Use(call, window, ignoreNulls),
            _ -> {
              results.add(new Variable(call.function(), call.type()));
              return results.getLast();
            });
  }

  public List<Variable> results() {
    return results;
  }

  /** Returns the expressions that are evaluated for each input row. */
  public List<Rex> inputs() {
    List<Rex> inputs = new ArrayList<>();
    for (Map<Use, Variable> group : groups.values()) {
      for (Use use : group.keySet()) {
        inputs.addAll(use.call().expressions());
        inputs.addAll(use.window().expressions());
      }
    }
    return inputs;
  }

  /**
   * Adds the Window nodes to a plan. {@code rewrite} makes an expression read that plan's outputs.
   */
  public Rel build(Rel input, UnaryOperator<Rex> rewrite) {
    Rel plan = input;
    for (Map.Entry<BoundWindow.Keys, Map<Use, Variable>> group : groups.entrySet()) {
      ExtraColumns extension = new ExtraColumns(plan);
      Function<Rex, Variable> column =
          each -> extension.variable(rewrite.apply(each), ColumnLabels.of(each));
      List<Variable> partition = Lists.distinct(Lists.map(group.getKey().partition(), column));
      List<OrderKey> order = SortExpression.keys(group.getKey().order(), column);
      List<Window.Item> items = new ArrayList<>();
      group.getValue().forEach((use, result) -> items.add(item(use, result, column)));
      plan = new Window(extension.build(), partition, order, items);
    }
    return plan;
  }

  private static Window.Item item(Use use, Variable result, Function<Rex, Variable> column) {
    return new Window.Item(
        use.call().toMeasure(result, column), use.window().toFrame(column), use.ignoreNulls());
  }
}
