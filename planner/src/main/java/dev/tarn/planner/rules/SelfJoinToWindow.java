package dev.tarn.planner.rules;

import dev.tarn.api.type.Layout;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.EqualityClasses;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rewriter;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import dev.tarn.planner.logical.WindowFrame;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the join of a table with an aggregate of itself by a window, so that the table is read
 * once. The rule applies if a third table selects so few groups that the window is cheap.
 *
 * <pre>
 * Join on k (few, t, Aggregate by k: avg(x) (t))  →  Join on k (few, Window by k: avg(x) (t))
 * </pre>
 */
public final class SelfJoinToWindow implements Rule {

  private static final double MAX_SELECTED_FRACTION = 0.01;

  private final Estimator estimator = new Estimator();
  private final CostThreshold threshold;

  public SelfJoinToWindow(CostThreshold threshold) {
    this.threshold = threshold;
  }

  @Override
  public @Nullable Rel rewrite(Rel node) {
    if (!(node instanceof Join join) || !Lists.any(join.inputs(), Aggregate.class::isInstance)) {
      return null;
    }
    InnerJoins joins = InnerJoins.of(join);
    if (joins.relations().size() > InnerJoins.MAX_RELATIONS) {
      return null;
    }
    EqualityClasses equal = new EqualityClasses();
    for (Rex condition : joins.conditions()) {
      if (condition instanceof Call call && call.is("=")) {
        equal.add(call.operand(0), call.operand(1));
      }
    }
    for (Rel relation : joins.relations()) {
      if (relation instanceof Aggregate groups
          && groups.input() instanceof TableScan grouped
          && isSimple(groups)) {
        List<Rex> partners = equal.classOf(groups.keys().getFirst());
        for (Rel other : joins.relations()) {
          if (other instanceof TableScan scan && scan.table().equals(grouped.table())) {
            Map<Variable, Variable> columns = Lists.zip(grouped.columns(), scan.columns());
            Variable key = (Variable) groups.keys().getFirst().replace(columns);
            List<Rex> filters = Lists.map(grouped.filters(), filter -> filter.replace(columns));
            if (partners.contains(key)
                && scan.filters().containsAll(filters)
                && Lists.all(filters, Rexes::isDeterministic)
                && (threshold.ignoresCost() || selectsFewGroups(joins, partners, scan, key))) {
              return rewrite(joins, groups, scan, window(groups, scan, filters, columns), key);
            }
          }
        }
      }
    }
    return null;
  }

  private static boolean isSimple(Aggregate groups) {
    return groups.keys().size() == 1
        && groups.groupingSets().isEmpty()
        && groups.keys().getFirst().type().layout() == Layout.LONG
        && Lists.all(
            groups.measures(),
            each -> each.traits().ignoresOrder() && !each.distinct() && each.order().isEmpty());
  }

  private boolean selectsFewGroups(
      InnerJoins joins, List<Rex> partners, TableScan scan, Variable key) {
    double few = estimator.of(scan).column(key).distinct() * MAX_SELECTED_FRACTION;
    return threshold.isReachedBy(scan.table().rowCount())
        && Lists.any(
            joins.owners(Rexes.variables(partners)), relation -> estimator.rows(relation) <= few);
  }

  /** Returns the scan's rows, each with the aggregate values of its group. */
  private static Rel window(
      Aggregate groups, TableScan scan, List<Rex> groupFilters, Map<Variable, Variable> columns) {
    Rewriter renaming = Rewriter.renaming(column -> columns.getOrDefault(column, column));
    Rel window =
        new Window(
            scan.withOutputs(scan.columns()).withFilters(groupFilters),
            Lists.map(groups.keys(), renaming.onVariable()),
            List.of(),
            Lists.map(
                groups.measures(),
                measure -> new Window.Item(measure.rewrite(renaming), WindowFrame.DEFAULT, false)));
    return Filter.of(
        window, Lists.filter(scan.filters(), filter -> !groupFilters.contains(filter)));
  }

  /**
   * Replaces the scan and the aggregate by the window. The equalities on the key remain, so rows
   * with a NULL key are still dropped.
   */
  private static Rel rewrite(
      InnerJoins joins, Aggregate groups, TableScan scan, Rel window, Variable key) {
    Map<Variable, Variable> sameKey = Map.of(groups.keys().getFirst(), key);
    List<Rex> conditions = Lists.map(joins.conditions(), condition -> condition.replace(sameKey));
    conditions.replaceAll(
        each -> each.equals(Rexes.predicate("=", key, key)) ? Rexes.isNotNull(key) : each);
    List<Rel> relations =
        Lists.filter(joins.replace(scan, window).relations(), relation -> relation != groups);
    return Project.extend(
        new InnerJoins(relations, Lists.distinct(conditions)).build(), groups.keys(), List.of(key));
  }
}
