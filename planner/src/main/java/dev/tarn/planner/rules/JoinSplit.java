package dev.tarn.planner.rules;

import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A tree of joins, split into a side that can be aggregated first and the relations that are joined
 * after that.
 *
 * @param late the relations outside the side
 * @param conditions the conditions between the side and the late relations
 * @param padded whether an outer join adds rows in which the side's columns are NULL
 * @param rejoin makes the whole join from a replacement for the side
 */
record JoinSplit(
    Rel side, List<Rel> late, List<Rex> conditions, boolean padded, UnaryOperator<Rel> rejoin) {
  /**
   * With more candidate relations than this, the only split that is tried joins all of them late.
   */
  private static final int MAX_CHOICES = 4;

  static List<JoinSplit> ofLeftJoin(Join join) {
    List<Rex> on = join.conditions();
    return List.of(
        new JoinSplit(
            join.left(),
            List.of(join.right()),
            on,
            false,
            side -> join.with(side, join.right(), on)),
        new JoinSplit(
            join.right(),
            List.of(join.left()),
            on,
            true,
            side -> join.with(join.left(), side, on)));
  }

  /**
   * Returns a split for each subset of {@code choices} that can be joined late. Its side is every
   * relation that stays connected to {@code core} without that subset.
   */
  static List<JoinSplit> of(InnerJoins joins, List<Rel> core, List<Rel> choices) {
    Set<List<Rel>> sides = new LinkedHashSet<>();
    for (List<Rel> late : subsets(choices)) {
      Set<Variable> lateColumns = InnerJoins.columns(late);
      List<Rex> links = Lists.filter(joins.conditions(), each -> !each.readsAny(lateColumns));
      List<Rel> reached = joins.connectedTo(List.of(core.getFirst()), links);
      if (reached.containsAll(core)) {
        sides.add(reached);
      }
    }
    return Lists.map(sides, side -> around(side, joins));
  }

  private static List<List<Rel>> subsets(List<Rel> choices) {
    if (choices.size() > MAX_CHOICES) {
      return List.of(choices);
    }
    List<List<Rel>> subsets = new ArrayList<>();
    for (Rel choice : choices) {
      subsets.addAll(Lists.map(subsets, subset -> Lists.append(subset, choice)));
      subsets.add(List.of(choice));
    }
    return subsets;
  }

  private static JoinSplit around(List<Rel> side, InnerJoins joins) {
    Set<Variable> columns = InnerJoins.columns(side);
    List<Rel> late = Lists.filter(joins.relations(), relation -> !side.contains(relation));
    List<Rex> inside = joins.testable(joins.conditions(), columns);
    List<Rex> outside = Lists.filter(joins.conditions(), each -> !inside.contains(each));
    return new JoinSplit(
        new InnerJoins(side, inside).build(),
        late,
        Lists.filter(outside, each -> each.readsAny(columns)),
        false,
        groups -> new InnerJoins(Lists.concat(List.of(groups), late), outside).build());
  }
}
