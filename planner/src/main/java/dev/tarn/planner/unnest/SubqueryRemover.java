package dev.tarn.planner.unnest;

import dev.tarn.api.TarnException;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Replaces the subqueries in one node's expressions by dependent joins below it. */
final class SubqueryRemover {
  private final UnaryOperator<Rel> expandPlan;

  /** A remover that first applies {@code expandPlan} to the plan of each subquery. */
  SubqueryRemover(UnaryOperator<Rel> expandPlan) {
    this.expandPlan = expandPlan;
  }

  Rel remove(Rel node) {
    if (!Lists.any(node.expressions(), SubqueryRemover::hasSubquery)) {
      return node;
    }
    return switch (node) {
      case Filter filter -> filter(filter.input(), filter.conditions());
      case Join join -> join(join);
      default -> {
        SubqueryJoins joins = new SubqueryJoins(node.input(), expandPlan);
        Rel rewritten = node.mapExpressions(joins::extract);
        yield rewritten.withInput(joins.plan());
      }
    };
  }

  static boolean hasSubquery(Rex expression) {
    return expression.contains(Subquery.class::isInstance);
  }

  /**
   * Tests the conditions without subqueries first, so that each subquery runs for as few rows as
   * possible.
   */
  private Rel filter(Rel input, List<Rex> conditions) {
    List<Rex> first = new ArrayList<>();
    List<Rex> later = new ArrayList<>();
    for (Rex condition : Rexes.parts(Form.AND, conditions)) {
      boolean plain = !hasSubquery(condition) && (later.isEmpty() || !Rexes.canFail(condition));
      (plain ? first : later).add(condition);
    }
    SubqueryJoins joins = new SubqueryJoins(Filter.of(input, first), expandPlan);
    later.forEach(joins::require);
    return joins.plan();
  }

  private Rel join(Join join) {
    if (join.kind() == Kind.INNER) {
      return filter(join.with(join.left(), join.right(), List.of()), join.conditions());
    }
    List<Rex> conditions = Rexes.parts(Form.AND, join.conditions());
    if (join.kind() == Kind.LEFT && Lists.any(conditions, each -> needsBothSides(each, join))) {
      return join.with(join.left(), filter(join.right(), conditions), List.of());
    }
    SubqueryJoins left = new SubqueryJoins(join.left(), expandPlan);
    SubqueryJoins right = new SubqueryJoins(join.right(), expandPlan);
    Rel rewritten = join.mapExpressions(condition -> onOneSide(condition, join, left, right));
    return rewritten.withInputs(List.of(left.plan(), right.plan()));
  }

  private static Rex onOneSide(Rex part, Join join, SubqueryJoins left, SubqueryJoins right) {
    if (!hasSubquery(part)) {
      return part;
    }
    if (!reads(part, join.right())) {
      return left.extract(part);
    }
    if (!reads(part, join.left())) {
      return right.extract(part);
    }
    if (part instanceof Subquery) {
      throw TarnException.unsupported("A subquery that reads both sides of a FULL or ASOF join");
    }
    return part.mapOperands(operand -> onOneSide(operand, join, left, right));
  }

  private static boolean needsBothSides(Rex condition, Join join) {
    return condition.contains(
        part -> part instanceof Subquery && reads(part, join.left()) && reads(part, join.right()));
  }

  private static boolean reads(Rex expression, Rel input) {
    return !Collections.disjoint(input.outputSet(), expression.variables());
  }
}
