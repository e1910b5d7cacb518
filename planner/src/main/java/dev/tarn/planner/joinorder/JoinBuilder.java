package dev.tarn.planner.joinorder;

import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Guards;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Makes the plan that a candidate describes. */
record JoinBuilder(JoinGraph graph) {
  Rel build(Candidate candidate) {
    Candidate.Step step = candidate.step();
    if (step == null) {
      return graph.first(candidate.set()).plan();
    }
    Rel probe = build(step.probe());
    Rel build = build(step.build());
    List<Rex> conditions = newConditions(step);
    Join attachment = graph.attachment(step.build().set());
    if (attachment != null) {
      return Filter.of(
          attachment.with(probe, build, attachment.conditions()).withBuildSide(false), conditions);
    }
    attachment = graph.attachment(step.probe().set());
    if (attachment != null) {
      return Filter.of(
          attachment.with(build, probe, attachment.conditions()).withBuildSide(true), conditions);
    }
    return new Join(Kind.INNER, probe, build, Lists.concat(equalities(step), conditions));
  }

  /** The conditions that neither input could test. Those that can fail come last. */
  private List<Rex> newConditions(Candidate.Step step) {
    long set = step.probe().set() | step.build().set();
    List<Rex> conditions = new ArrayList<>();
    for (JoinGraph.Condition condition : graph.conditions) {
      if ((condition.relations() & ~set) == 0
          && !isTested(condition, step.probe())
          && !isTested(condition, step.build())) {
        conditions.add(condition.expression());
      }
    }
    // A prefilter is useless in the same join as the condition that it comes from.
    conditions.removeAll(Lists.map(Lists.filter(conditions, Rexes::canFail), Guards::prefilter));
    conditions.sort(Comparator.comparing(Rexes::canFail));
    return conditions;
  }

  private static boolean isTested(JoinGraph.Condition condition, Candidate input) {
    return input.step() != null && (condition.relations() & ~input.set()) == 0;
  }

  private List<Rex> equalities(Candidate.Step step) {
    List<Rex> equalities = new ArrayList<>();
    for (KeyClass keyClass : graph.classes) {
      if (!keyClass.attached() && keyClass.links(step.probe().set(), step.build().set())) {
        RelationKey probe = keyClass.bestTarget(step.probe());
        RelationKey build = keyClass.ofLargestTable(step.build().set());
        Comparison equality =
            new Comparison(keyClass.operator(), probe.expression(), build.expression());
        equalities.add(equality.call());
        for (Rex other : notYetEqual(keyClass, probe, step.probe())) {
          equalities.add(equality.call(other, build.expression()));
        }
        for (Rex other : notYetEqual(keyClass, build, step.build())) {
          equalities.add(equality.call(probe.expression(), other));
        }
      }
    }
    return equalities;
  }

  /**
   * Returns the other keys of a class on one side, unless an earlier join has already made them
   * equal to the chosen key.
   */
  private static List<Rex> notYetEqual(KeyClass keyClass, RelationKey chosen, Candidate side) {
    return Long.bitCount(keyClass.relations() & side.set()) > 1
        ? List.of()
        : Lists.map(
            Lists.filter(keyClass.keys(), key -> key != chosen && key.isIn(side.set())),
            RelationKey::expression);
  }
}
