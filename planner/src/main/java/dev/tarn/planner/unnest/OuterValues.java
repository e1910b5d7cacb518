package dev.tarn.planner.unnest;

import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The left side of a dependent join, as a source of the distinct values that the right reads. */
final class OuterValues {
  private final List<Variable> variables;
  private final Set<Variable> variableSet;
  private final List<Rex> conditions;
  private final List<Rex> guard;
  private Rel left;
  private @Nullable Rel source;

  OuterValues(Join join) {
    left = join.left();
    variables = Lists.filter(join.right().outerReferences(), left.outputSet()::contains);
    variableSet = Set.copyOf(variables);
    conditions = join.conditions();
    guard =
        conditions.stream()
            .takeWhile(each -> each.readsOnly(join.left().outputSet()))
            .takeWhile(Rexes::isDeterministic)
            .toList();
  }

  /** The left columns that the right side reads. */
  List<Variable> variables() {
    return variables;
  }

  boolean areReadBy(Rex expression) {
    return expression.readsAny(variableSet);
  }

  boolean areReadBy(Rel tree) {
    return Lists.any(tree.outerReferences(), variableSet::contains);
  }

  /** The join's first conditions, which read only the left side and so spare the right its work. */
  List<Rex> guard() {
    return guard;
  }

  /** The conditions of the ordinary join: the guard, then some lifted ones, then the rest. */
  List<Rex> guarded(List<Rex> lifted) {
    return Lists.concat(
        Lists.concat(guard, lifted), conditions.subList(guard.size(), conditions.size()));
  }

  /** The left side for the ordinary join. Ask last: it shares its rows with the domains. */
  Rel left() {
    return left;
  }

  /** The distinct values of {@link #variables()}, as new variables in the same order. */
  Rel newDomain() {
    if (source == null) {
      left = shareSource(left);
    }
    Rel original = Objects.requireNonNull(source);
    Rel copy = original.duplicate();
    Map<Variable, Variable> copies = Lists.zip(original.outputs(), copy.outputs());
    return new Aggregate(
        Filter.of(copy, Lists.map(guard, condition -> condition.replace(copies))),
        Lists.map(variables, variable -> (Variable) variable.replace(copies)),
        List.of());
  }

  /** Finds the factor of a cross product that has the values, and computes it once if it can. */
  private Rel shareSource(Rel node) {
    if (node instanceof Join join && join.kind() == Kind.INNER && join.conditions().isEmpty()) {
      if (hasValues(join.left())) {
        return join.with(shareSource(join.left()), join.right(), List.of());
      }
      if (hasValues(join.right())) {
        return join.with(join.left(), shareSource(join.right()), List.of());
      }
    }
    boolean copied =
        node instanceof TableScan
            || node instanceof CteScan
            || !node.outerReferences().isEmpty()
            || node.readsEnclosingRecursion();
    source =
        copied
            ? node
            : new CteScan(
                new Cte("outer_rows", node, node.outputs(), Cte.Materialization.DEFAULT),
                node.outputs());
    return source;
  }

  private boolean hasValues(Rel node) {
    return node.outputSet().containsAll(variables)
        && Lists.all(guard, condition -> condition.readsOnly(node.outputSet()));
  }
}
