package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rewriter;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers subplans, so that two get the same number only if they return the same rows. */
final class Fingerprints {
  private final Map<Rel, Integer> numbers = new HashMap<>();
  private final Map<Object, Integer> shapes = new HashMap<>();

  /** The placeholder that replaces any variable with a given position and type. */
  private final Map<List<Object>, Variable> placeholders = new HashMap<>();

  int of(Rel node) {
    Integer number = numbers.get(node);
    if (number == null) {
      Object shape = List.of(node.getClass(), Lists.map(node.inputs(), this::of), settings(node));
      number = shapes.computeIfAbsent(shape, _ -> shapes.size());
      numbers.put(node, number);
    }
    return number;
  }

  /**
   * Returns what distinguishes a node from others of its kind on the same inputs, ignoring the
   * names of variables.
   */
  private Object settings(Rel node) {
    if (!Lists.all(node.expressions(), Rexes::isDeterministic)) {
      return node;
    }
    Rewriter anonymous = anonymizer(node);
    List<Rex> expressions = Lists.map(node.expressions(), anonymous.onExpression());
    return switch (node) {
      case TableScan scan ->
          List.of(scan.table(), expressions, Lists.map(scan.outputs(), scan.columns()::indexOf));
      case CteScan scan -> List.of(scan.cte(), scan.sources());
      case Filter _, Project _, SetOperation _ -> expressions;
      case Join join -> List.of(join.kind(), join.conditions().size(), expressions);
      case Aggregate aggregate ->
          List.of(
              expressions,
              Lists.map(aggregate.measures(), measure -> measure.rewrite(anonymous)),
              Lists.map(
                  aggregate.groupingSets(), set -> Lists.map(set, aggregate.keys()::indexOf)));
      default -> node;
    };
  }

  private Rewriter anonymizer(Rel node) {
    List<Variable> visible =
        new ArrayList<>(node instanceof TableScan scan ? scan.columns() : List.of());
    node.inputs().forEach(input -> visible.addAll(input.outputs()));
    return Rewriter.renaming(
        variable ->
            placeholders.computeIfAbsent(
                List.of(visible.indexOf(variable), variable.type()), _ -> variable.fresh()));
  }
}
