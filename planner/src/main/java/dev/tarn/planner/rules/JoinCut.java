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
 * A join in two parts: a side that an aggregate could shrink first, and what is joined after that.
 *
 * @param late the relations outside the side
 * @param conditions those that link the side with the others
 * @param padded whether the join makes up rows in which the side's columns are NULL
 * @param rejoin makes the whole join from a replacement for the side
 */
record JoinCut(
    Rel side, List<Rel> late, List<Rex> conditions, boolean padded, UnaryOperator<Rel> rejoin) {
  /** With more relations that give group keys, all of them are joined late, or none. */
  private static final int MAX_CHOICES = 4;

  static List<JoinCut> ofLeftJoin(Join join) {
    List<Rex> on = join.conditions();
    return List.of(
        new JoinCut(
            join.left(),
            List.of(join.right()),
            on,
            false,
            side -> join.with(side, join.right(), on)),
        new JoinCut(
            join.right(),
            List.of(join.left()),
            on,
            true,
            side -> join.with(join.left(), side, on)));
  }

  /**
   * For each choice among some relations, the cut whose side is all that stays connected to the
   * {@code core} without them.
   */
  static List<JoinCut> of(InnerJoins joins, List<Rel> core, List<Rel> choices) {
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

  private static JoinCut around(List<Rel> side, InnerJoins joins) {
    Set<Variable> columns = InnerJoins.columns(side);
    List<Rel> late = Lists.filter(joins.relations(), relation -> !side.contains(relation));
    List<Rex> inside = joins.testable(joins.conditions(), columns);
    List<Rex> outside = Lists.filter(joins.conditions(), each -> !inside.contains(each));
    return new JoinCut(
        new InnerJoins(side, inside).build(),
        late,
        Lists.filter(outside, each -> each.readsAny(columns)),
        false,
        groups -> new InnerJoins(Lists.concat(List.of(groups), late), outside).build());
  }
}
