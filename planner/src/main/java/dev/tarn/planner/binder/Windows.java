package dev.tarn.planner.binder;

import dev.tarn.api.SqlState;
import dev.tarn.planner.logical.Extension;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import dev.tarn.planner.parser.ExpressionSyntax.WindowSpec;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.QuerySyntax.NamedWindow;
import dev.tarn.planner.parser.Spelling;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The named windows and the window functions of one SELECT. */
final class Windows {
  private record Use(BoundCall call, BoundWindow window, boolean ignoreNulls) {}

  private final Map<String, WindowSpec> named = new LinkedHashMap<>();
  private final Map<BoundWindow.Keys, Map<Use, Variable>> groups = new LinkedHashMap<>();
  private final List<Variable> results = new ArrayList<>();

  /** Takes the WINDOW clause. */
  void define(List<SqlNode> definitions) {
    for (SqlNode node : definitions) {
      NamedWindow definition = (NamedWindow) SyntaxNode.open(node);
      if (named.put(Namespace.key(definition.name()), complete(definition.window())) != null) {
        throw Positions.error(
            SqlState.WINDOWING_ERROR,
            "The window " + Positions.quote(definition.name()) + " is defined twice",
            node);
      }
    }
  }

  /** A window together with what it takes from the one that it names. */
  WindowSpec complete(WindowSpec window) {
    SqlIdentifier name = window.base();
    if (name == null) {
      return window;
    }
    WindowSpec base = named.get(Namespace.key(name.getSimple()));
    if (base == null) {
      throw Positions.error(
          SqlState.UNDEFINED_OBJECT,
          "Unknown window " + Positions.quote(name.getSimple()),
          name,
          Spelling.suggest(name.getSimple(), named.keySet()));
    }
    if ((!window.partition().isEmpty() && !base.partition().isEmpty())
        || (!window.order().isEmpty() && !base.order().isEmpty())
        || (window.frame() != null && base.frame() != null)) {
      throw Positions.error(
          SqlState.WINDOWING_ERROR,
          "A clause of the window " + Positions.quote(name.getSimple()) + " cannot be replaced",
          name);
    }
    return new WindowSpec(
        null,
        Lists.concat(base.partition(), window.partition()),
        Lists.concat(base.order(), window.order()),
        window.frame() != null ? window.frame() : base.frame());
  }

  /** The variable for a call's value. Equal calls share one. */
  Variable add(BoundCall call, BoundWindow window, boolean ignoreNulls) {
    return groups
        .computeIfAbsent(window.keys(), _ -> new LinkedHashMap<>())
        .computeIfAbsent(
            new Use(call, window, ignoreNulls),
            _ -> {
              results.add(new Variable(call.function(), call.type()));
              return results.getLast();
            });
  }

  List<Variable> results() {
    return results;
  }

  /** All that is evaluated for each input row. */
  List<Rex> inputs() {
    List<Rex> inputs = new ArrayList<>();
    for (Map<Use, Variable> group : groups.values()) {
      for (Use use : group.keySet()) {
        inputs.addAll(use.call().expressions());
        inputs.addAll(use.window().expressions());
      }
    }
    return inputs;
  }

  /** Adds the functions to a plan, over which {@code lift} rewrites their expressions. */
  Rel build(Rel input, UnaryOperator<Rex> lift) {
    Rel plan = input;
    for (Map.Entry<BoundWindow.Keys, Map<Use, Variable>> group : groups.entrySet()) {
      Extension extension = new Extension(plan);
      Function<Rex, Variable> column =
          each -> extension.variable(lift.apply(each), Labels.of(each));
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
