package dev.tarn.planner.rules;

import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.AggregateRegistry;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.joinorder.JoinOrder;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Extension;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates one side of a join by its own keys first, where that leaves far fewer rows to join.
 *
 * <pre>
 * Aggregate by b.name: sum(a.x) (Join on a.key = b.key)
 *   →  Aggregate by b.name: sum(s) (Join (Aggregate by a.key: s := sum(a.x), b))
 * </pre>
 */
public final class AggregateBelowJoin implements Rule {
  private static final Set<String> SPLITTABLE = Set.of("count", "sum", "min", "max");
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*");
  private static final double LEAST_ROWS = 50_000;
  private static final double LEAST_ROWS_PER_GROUP = 4;

  @Override
  public @Nullable Rel rewrite(Rel node) {
    if (!(node instanceof Aggregate aggregate)
        || aggregate.keys().isEmpty()
        || !Lists.all(aggregate.measures(), AggregateBelowJoin::isSplittable)) {
      return null;
    }
    Rel input = aggregate.input();
    Map<Variable, Rex> definitions =
        input instanceof Project project ? project.definitions() : Map.of();
    if (!((input instanceof Project ? input.input() : input) instanceof Join join)
        || (join.kind() != Kind.INNER && join.kind() != Kind.LEFT)
        || !Lists.all(definitions.values(), Rexes::isDeterministic)
        || !Lists.all(join.conditions(), Rexes::isDeterministic)) {
      return null;
    }
    for (Rel side : join.inputs()) {
      Rel result = new Attempt(aggregate, definitions, join, side).rewrite();
      if (result != null) {
        return result;
      }
    }
    return null;
  }

  private static boolean isSplittable(Measure measure) {
    return SPLITTABLE.contains(measure.function())
        && !measure.distinct()
        && measure.order().isEmpty();
  }

  /** Whether rows that the join would drop can at worst make an expression overflow. */
  private static boolean isArithmetic(Rex expression) {
    if (!(expression instanceof Call call) || !Rexes.canFail(call)) {
      return true;
    }
    boolean safe =
        switch (call.form()) {
          case FUNCTION ->
              ARITHMETIC.contains(call.name()) || (call.is("/") && isNonZero(call.operand(1)));
          case CAST -> TypeRules.isImplicit(call.operand(0).type(), call.type());
          default -> true;
        };
    return safe && Lists.all(call.operands(), AggregateBelowJoin::isArithmetic);
  }

  private static boolean isNonZero(Rex divisor) {
    return divisor instanceof Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() != 0;
  }

  /** The rewrite for one side of the join. */
  private record Attempt(Aggregate aggregate, Map<Variable, Rex> definitions, Join join, Rel side) {
    @Nullable Rel rewrite() {
      List<Rex> groupKeys = Lists.map(aggregate.keys(), key -> key.replace(definitions));
      List<Variable> keys =
          Lists.filter(
              Rexes.variables(Lists.concat(join.conditions(), groupKeys)),
              side.outputSet()::contains);
      if (keys.isEmpty() || !Lists.all(aggregate.measures(), this::canMove) || !pays(keys)) {
        return null;
      }
      Extension below = new Extension(side);
      List<Measure> partials = Lists.map(aggregate.measures(), measure -> partial(measure, below));
      Rel groups = new Aggregate(below.build(), keys, partials);
      Rel joined =
          new JoinOrder()
              .chooseBuildSide(
                  side == join.left()
                      ? join.with(groups, join.right(), join.conditions())
                      : join.with(join.left(), groups, join.conditions()));
      List<Variable> results = Lists.map(partials, Measure::result);
      return combine(
          new Project(
              joined, Lists.concat(aggregate.keys(), results), Lists.concat(groupKeys, results)),
          partials);
    }

    private boolean canMove(Measure measure) {
      List<Rex> read = Lists.map(measure.expressions(), each -> each.replace(definitions));
      // A padded row must add nothing, as it does only to a measure of a plain column.
      boolean padded = join.kind() == Kind.LEFT && side == join.right();
      return Lists.all(read, each -> each.readsOnly(side.outputSet()) && isArithmetic(each))
          && (!padded || (!read.isEmpty() && Lists.all(read, Variable.class::isInstance)));
    }

    private boolean pays(List<Variable> keys) {
      Estimator estimator = new Estimator();
      double rows = estimator.rows(side);
      double groups = estimator.of(side).groups(keys);
      // With few groups in the end, the one aggregate is cheaper than a larger one before it.
      return estimator.rows(join) >= LEAST_ROWS
          && rows >= groups * LEAST_ROWS_PER_GROUP
          && !(side instanceof Aggregate)
          && (groups <= estimator.rows(aggregate) * LEAST_ROWS_PER_GROUP || rows >= groups * 100);
    }

    private Measure partial(Measure measure, Extension below) {
      Variable filter = measure.filter();
      return new Measure(
          measure.result().fresh(),
          measure.function(),
          Lists.map(
              measure.arguments(),
              each -> below.argument(each.replace(definitions), each.toString())),
          false,
          filter == null ? null : below.variable(filter.replace(definitions), filter.name()),
          List.of());
    }

    /** Sums the counts and sums, and gives each result its old type. */
    private Rel combine(Rel joined, List<Measure> partials) {
      List<Measure> totals = new ArrayList<>();
      List<Rex> values = new ArrayList<>(aggregate.keys());
      for (Measure partial : partials) {
        Variable part = partial.result();
        boolean counts = partial.function().equals("count");
        String function = counts ? "sum" : partial.function();
        Type type = AggregateRegistry.resolve(function, List.of(part.type())).resultType();
        Variable total = new Variable(part.name(), type);
        totals.add(new Measure(total, function, List.of(part)));
        Rex value = Rexes.cast(total, part.type());
        values.add(counts ? Rexes.coalesce(value, Literal.bigint(0)) : value);
      }
      return new Project(aggregate.within(List.of(), joined, totals), aggregate.outputs(), values);
    }
  }
}
