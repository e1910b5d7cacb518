package dev.tarn.planner.unnest;

import dev.tarn.api.TarnException;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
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

  /**
   * Returns an expression for each left column that the right side reads, which tells all its
   * values apart.
   */
  List<Rex> keys() {
    return Lists.map(variables, ValueBits::of);
  }

  /** A new variable for each of the {@link #keys()}. */
  List<Variable> newCopies() {
    return Lists.map(
        variables, each -> new Variable(each.qualifier(), each.name(), ValueBits.of(each).type()));
  }

  /** Rewrites an expression to take the outer values from copies of the {@link #keys()}. */
  UnaryOperator<Rex> readingCopies(List<Variable> copies) {
    Map<Variable, Rex> values = new HashMap<>();
    for (int i = 0; i < copies.size(); i++) {
      values.put(variables.get(i), ValueBits.toValue(copies.get(i), variables.get(i).type()));
    }
    return expression -> expression.replace(values);
  }

  boolean areReadBy(Rex expression) {
    return expression.readsAny(variableSet);
  }

  boolean areReadBy(Rel tree) {
    return Lists.any(tree.outerReferences(), variableSet::contains);
  }

  /**
   * Returns the join's leading conditions that read only the left side. The right side need not run
   * for a row that fails them.
   */
  List<Rex> guard() {
    return guard;
  }

  /**
   * Returns the conditions of the decorrelated join: the guard, then those pulled up from the right
   * side, then the rest.
   */
  List<Rex> guarded(List<Rex> pulledUp) {
    return Lists.concat(
        Lists.concat(guard, pulledUp), conditions.subList(guard.size(), conditions.size()));
  }

  /**
   * Returns the left side of the decorrelated join. Call this last, because {@link #newDomain()}
   * can replace the left side with a shared CTE.
   */
  Rel left() {
    return left;
  }

  /**
   * Returns the domain: a plan for the distinct values of the {@link #keys()}, with new variables
   * in the same order.
   */
  Rel newDomain() {
    if (source == null) {
      left = shareSource(left);
    }
    Rel original = Objects.requireNonNull(source);
    Rel copy = original.duplicate();
    Map<Variable, Variable> copies = Lists.zip(original.outputs(), copy.outputs());
    ExtraColumns rows =
        new ExtraColumns(Filter.of(copy, Lists.map(guard, condition -> condition.replace(copies))));
    List<Variable> keys =
        Lists.map(
            variables, each -> rows.variable(ValueBits.of(each).replace(copies), each.name()));
    return new Aggregate(rows.build(), keys, List.of());
  }

  /**
   * Finds the input of a cross product that has the outer values. Unless it is to be copied, it
   * becomes a CTE that the join and the domains share.
   */
  private Rel shareSource(Rel node) {
    if (node instanceof Join join && join.kind() == Kind.INNER && join.conditions().isEmpty()) {
      if (hasValues(join.left())) {
        return join.with(shareSource(join.left()), join.right(), List.of());
      }
      if (hasValues(join.right())) {
        return join.with(join.left(), shareSource(join.right()), List.of());
      }
    }
    boolean inRecursion = node.readsEnclosingRecursion();
    if (inRecursion
        && CorrelatedVolatileCalls.decide(node, Rexes.variables(Lists.concat(variables, guard)))) {
      throw TarnException.unsupported(
          "In a recursion's step, this kind of subquery on rows that depend on a volatile call");
    }
    boolean copied =
        node instanceof TableScan
            || node instanceof CteScan
            || inRecursion
            || (!node.outerReferences().isEmpty()
                && Lists.all(node.nodes(), OuterValues::isRepeatable));
    source =
        copied
            ? node
            : new CteScan(
                new Cte("outer_rows", node, node.outputs(), Cte.Materialization.DEFAULT),
                node.outputs());
    return source;
  }

  /** Whether two copies of a node are certain to make the same rows of the same input. */
  private static boolean isRepeatable(Rel node) {
    return !(node instanceof Limit || node instanceof Window || node instanceof Aggregate)
        && Lists.all(node.expressions(), Rexes::isDeterministic);
  }

  private boolean hasValues(Rel node) {
    return node.outputSet().containsAll(variables)
        && Lists.all(guard, condition -> condition.readsOnly(node.outputSet()));
  }
}
