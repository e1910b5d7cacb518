package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes a join key that can fail in a projection, above the joins and filters that guard it. The
 * comparison then cannot fail, and so its join can go anywhere in the join order.
 *
 * <pre>
 * Join on a.k = g.k AND a.s::int = b.x (a, b, g)
 *   →  Join on key = b.x (Project key := a.s::int (Join on a.k = g.k (a, g)), b)
 * </pre>
 */
final class FallibleJoinKeys {
  private FallibleJoinKeys() {}

  /**
   * Rewrites an inner join and the conditions above it so that the first such key is computed in a
   * projection. Returns null if there is no such key.
   */
  static @Nullable Rel computeFirst(Join join, List<Rex> above) {
    if (!InnerJoins.continuesAt(join)
        || !Lists.any(
            Lists.concat(join.conditions(), above), FallibleJoinKeys::comparesFailingValue)) {
      return null;
    }
    InnerJoins joins = InnerJoins.of(Filter.of(join, above));
    if (joins.relations().size() > InnerJoins.MAX_RELATIONS) {
      return null;
    }
    for (Rex condition : joins.conditions()) {
      if (comparesFailingValue(condition)
          && joins.mustWait(condition)
          && isFirstKey(joins, condition)) {
        return compute(joins, (Call) condition);
      }
    }
    return null;
  }

  private static boolean comparesFailingValue(Rex condition) {
    Comparison comparison = Comparison.of(condition);
    return comparison != null
        && (comparison.operator().isEquality() || comparison.operator().isRange())
        && Lists.all(condition.operands(), each -> !each.variables().isEmpty())
        && Rexes.canFail(condition);
  }

  /** Whether a comparison is between relations that no earlier equalities have joined. */
  private static boolean isFirstKey(InnerJoins joins, Rex condition) {
    List<Rex> equalities = Lists.filter(before(joins, condition), FallibleJoinKeys::isEquality);
    List<List<Rel>> sides = Lists.map(condition.operands(), each -> joins.owners(each.variables()));
    return Collections.disjoint(joins.connectedTo(sides.getFirst(), equalities), sides.getLast());
  }

  private static boolean isEquality(Rex condition) {
    Comparison comparison = Comparison.of(condition);
    return comparison != null && comparison.operator().isEquality();
  }

  private static List<Rex> before(InnerJoins joins, Rex condition) {
    return joins.conditions().subList(0, joins.conditions().indexOf(condition));
  }

  private static Rel compute(InnerJoins joins, Call condition) {
    int failing = Rexes.canFail(condition.operand(0)) ? 0 : 1;
    Rex value = condition.operand(failing);
    Set<Variable> otherSide =
        InnerJoins.columns(joins.owners(condition.operand(1 - failing).variables()));
    List<Rex> earlier = Lists.filter(before(joins, condition), each -> !each.readsAny(otherSide));
    List<Rel> guarding = joins.connectedTo(joins.owners(value.variables()), earlier);
    List<Rex> guards = joins.testable(before(joins, condition), InnerJoins.columns(guarding));

    ExtraColumns keyed = new ExtraColumns(new InnerJoins(guarding, guards).build());
    List<Rex> operands = new ArrayList<>(condition.operands());
    operands.set(failing, keyed.variable(value, "key"));

    List<Rel> relations = new ArrayList<>(joins.relations());
    relations.set(relations.indexOf(guarding.getFirst()), keyed.build());
    relations.removeAll(guarding);
    List<Rex> conditions = Lists.filter(joins.conditions(), each -> !guards.contains(each));
    conditions.replaceAll(each -> each.equals(condition) ? condition.withOperands(operands) : each);
    return new InnerJoins(relations, conditions).build();
  }
}
