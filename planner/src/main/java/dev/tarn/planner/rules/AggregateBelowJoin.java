package dev.tarn.planner.rules;

import dev.tarn.planner.estimate.Estimate;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.joinorder.Costs;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.AggregateInput;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a partial aggregate below a join. Tables that only supply group keys are joined
 * afterwards. The rule applies where that leaves far fewer rows to join and to group by wide keys.
 *
 * <pre>
 * Aggregate by b.name: sum(a.x) (Join on a.key = b.key)
 *   →  Aggregate by b.name: sum(s) (Join (Aggregate by a.key: s := sum(a.x), b))
 * </pre>
 */
public final class AggregateBelowJoin implements Rule {

  /** A split is chosen only if it costs less than this fraction of the current plan. */
  private static final double MAX_RELATIVE_COST = 0.9;

  private final Estimator estimator = new Estimator();
  private final CostThreshold threshold;

  public AggregateBelowJoin(CostThreshold threshold) {
    this.threshold = threshold;
  }

  @Override
  public @Nullable Rel rewrite(Rel node) {
    if (!(node instanceof Aggregate aggregate)
        || !Lists.all(aggregate.measures(), SplitAggregate::isSplittable)) {
      return null;
    }
    AggregateInput input = AggregateInput.of(aggregate);
    InnerJoins joins = InnerJoins.of(input.rows());
    if (input.rows() instanceof Join join
        && join.kind() == Kind.LEFT
        && Lists.all(join.conditions(), Rexes::isDeterministic)) {
      return cheapest(aggregate, input, join, JoinSplit.ofLeftJoin(join));
    }
    int relations = joins.relations().size();
    List<JoinSplit> joinSplits =
        relations < 2 || relations > InnerJoins.MAX_RELATIONS
            ? List.of()
            : joinSplits(aggregate, input, joins);
    return joinSplits.isEmpty() ? null : cheapest(aggregate, input, joins.build(), joinSplits);
  }

  /**
   * Lists the ways to split the joins. The relations that the measures read stay below the partial
   * aggregate. Any other relation that the aggregate reads may be joined after it.
   */
  private List<JoinSplit> joinSplits(Aggregate aggregate, AggregateInput input, InnerJoins joins) {
    List<Rex> measured = new ArrayList<>();
    for (Measure measure : aggregate.measures()) {
      if (!measure.isGrouping()) {
        input
            .resolve(measure.arguments())
            .forEach(each -> measured.addAll(SplitAggregate.alternatives(each)));
      }
    }
    List<Rel> owners = joins.owners(Rexes.variables(measured));
    List<Rel> core =
        owners.isEmpty()
            ? List.of(
                Collections.max(joins.relations(), Comparator.comparingDouble(estimator::rows)))
            : owners;
    List<Rel> read = joins.owners(Rexes.variables(input.resolve(aggregate.expressions())));
    return JoinSplit.of(joins, core, Lists.filter(read, relation -> !core.contains(relation)));
  }

  private @Nullable Rel cheapest(
      Aggregate aggregate, AggregateInput input, Rel joins, List<JoinSplit> joinSplits) {
    Estimate joined = estimator.of(joins);
    if (!threshold.isReachedBy(joined.rows())) {
      return null;
    }
    List<Rex> keys = input.resolve(aggregate.keys());
    double grouping = Costs.group(keys, aggregate.measures().size(), joined.groups(keys));
    SplitAggregate best = null;
    double least = threshold.ignoresCost() ? Double.POSITIVE_INFINITY : MAX_RELATIVE_COST;
    for (JoinSplit joinSplit : joinSplits) {
      SplitAggregate split = new SplitAggregate(aggregate, input, joinSplit);
      double cost =
          split.isPossible() ? relativeCost(split, joinSplit, joined.rows(), grouping) : least;
      if (cost < least) {
        least = cost;
        best = split;
      }
    }
    return best == null ? null : best.build();
  }

  /**
   * Returns the cost of the late joins and both aggregates, divided by the cost of the same joins
   * and one aggregate.
   */
  private double relativeCost(
      SplitAggregate split, JoinSplit joinSplit, double joinedRows, double grouping) {
    Estimate side = estimator.of(joinSplit.side());
    double groups = side.groups(split.keys());
    double perRow = grouping + split.choiceCount() * Costs.CONDITION;
    for (Rel relation : joinSplit.late()) {
      perRow += Costs.probe(1, estimator.rows(relation)) + Costs.output(1, 1);
    }
    // If the join conditions are equalities, run-time filters remove the rows without a match
    // before the partial aggregate sees them.
    double reached =
        Lists.all(joinSplit.conditions(), AggregateBelowJoin::isKeyEquality)
            ? Math.min(1, joinedRows / side.rows())
            : 1;
    double partial =
        side.rows() * Costs.group(split.keys(), split.partialCount(), groups * reached)
            + groups * Costs.NEW_GROUP;
    return reached * partial / (joinedRows * perRow) + groups / side.rows();
  }

  private static boolean isKeyEquality(Rex condition) {
    Comparison comparison = Comparison.of(condition);
    return comparison != null
        && comparison.operator().isEquality()
        && Lists.all(condition.operands(), Variable.class::isInstance);
  }
}
