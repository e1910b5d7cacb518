package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Guards;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decides where a join's own conditions, and those from above it, are tested. */
final class JoinConditionPlacement {
  private final Join join;
  private final List<Rex> left = new ArrayList<>();
  private final List<Rex> right = new ArrayList<>();
  private final List<Rex> own = new ArrayList<>();
  private final List<Rex> above = new ArrayList<>();
  private final Set<Variable> notNullAbove;
  private final boolean prefilters;

  JoinConditionPlacement(
      Join original, List<Rex> incoming, Set<Variable> notNull, boolean prefilters) {
    this.prefilters = prefilters;
    notNullAbove = Implications.notNull(incoming);
    notNullAbove.addAll(notNull);
    join = withoutRejectedPadding(original);
    List<Rex> conditions = Rexes.parts(Form.AND, join.conditions());
    switch (join.kind()) {
      case INNER, SEMI -> placeAnywhere(conditions, incoming);
      case RIGHT, FULL -> {
        own.addAll(conditions);
        above.addAll(incoming);
      }
      case LEFT, ANTI, MARK, SINGLE, ASOF, ASOF_LEFT -> placeAroundLeftRows(conditions, incoming);
    }
  }

  /**
   * Turns an outer join into a stricter kind if a condition above it rejects the rows that it pads
   * with NULLs.
   */
  private Join withoutRejectedPadding(Join outer) {
    Kind kind =
        outer.kind() == Kind.SINGLE
                && outer.conditions().isEmpty()
                && hasAtMostOneRow(outer.right())
            ? Kind.LEFT
            : outer.kind();
    if (kind != Kind.LEFT && kind != Kind.FULL) {
      return outer;
    }
    boolean padsRight = !Lists.any(outer.right().outputs(), notNullAbove::contains);
    boolean padsLeft =
        kind == Kind.FULL && !Lists.any(outer.left().outputs(), notNullAbove::contains);
    if (padsLeft) {
      return padsRight ? outer : outer.swappedAsLeft();
    }
    return new Join(
        padsRight ? Kind.LEFT : Kind.INNER, outer.left(), outer.right(), outer.conditions());
  }

  private static boolean hasAtMostOneRow(Rel node) {
    return node instanceof Project
        ? hasAtMostOneRow(node.input())
        : node instanceof Limit limit && limit.count() <= 1;
  }

  private void placeAnywhere(List<Rex> conditions, List<Rex> incoming) {
    conditions.forEach(this::placeOnEitherSide);
    for (Rex condition : incoming) {
      if (join.kind() == Kind.SEMI) {
        place(condition, left, true, above);
      } else {
        placeOnEitherSide(condition);
      }
    }
    List<Rex> all = Lists.concat(conditions, incoming);
    Implications.transitive(all, all).forEach(this::placeOnEitherSide);
    left.addAll(Implications.onlyOn(join.left().outputSet(), above));
    left.addAll(Implications.onlyOn(join.left().outputSet(), own));
    right.addAll(Implications.onlyOn(join.right().outputSet(), own));
  }

  private void placeOnEitherSide(Rex condition) {
    boolean movable = Rexes.isDeterministic(condition);
    if (movable && condition.readsOnly(join.left().outputSet())) {
      place(condition, left, !own.isEmpty() || !right.isEmpty(), own);
    } else if (movable && condition.readsOnly(join.right().outputSet())) {
      place(condition, right, !own.isEmpty() || !left.isEmpty(), own);
    } else {
      own.add(condition);
    }
  }

  /**
   * Moves a condition to the side whose columns it reads. If it can fail and would get ahead of a
   * guard, it is added to {@code waiting} instead, and only its prefilter moves.
   */
  private void place(Rex condition, List<Rex> side, boolean guarded, List<Rex> waiting) {
    if (!guarded || !Guards.mustWait(condition, join)) {
      side.add(condition);
      return;
    }
    waiting.add(condition);
    if (prefilters) {
      side.add(Guards.prefilter(condition));
    }
  }

  /**
   * Places the conditions for a join whose own conditions cannot be pushed to the left side,
   * because they only decide which right rows match.
   */
  private void placeAroundLeftRows(List<Rex> conditions, List<Rex> incoming) {
    Set<Variable> leftColumns = join.left().outputSet();
    Set<Variable> rightColumns = join.right().outputSet();
    boolean dropsRows = join.kind() == Kind.ANTI || join.kind() == Kind.ASOF;
    for (Rex condition : incoming) {
      if (condition.readsOnly(leftColumns)) {
        place(condition, left, dropsRows || !above.isEmpty(), above);
      } else {
        above.add(condition);
      }
    }
    left.addAll(Implications.onlyOn(leftColumns, above));
    // These joins come from subqueries, whose conditions must see only the rows that some outer
    // row selects.
    boolean isSubquery = join.kind() == Kind.MARK || join.kind() == Kind.SINGLE;
    for (Rex condition : conditions) {
      if (Rexes.isDeterministic(condition) && condition.readsOnly(rightColumns)) {
        place(condition, right, isSubquery || !own.isEmpty(), own);
      } else {
        own.add(condition);
      }
    }
    List<Rex> implied = Implications.transitive(Lists.concat(left, own), own);
    right.addAll(Implications.onlyOn(rightColumns, Lists.concat(own, implied)));
  }

  /** The join, of a stricter kind if it can be. */
  Join join() {
    return join;
  }

  List<Rex> left() {
    return Lists.distinct(left);
  }

  List<Rex> right() {
    return Lists.distinct(right);
  }

  List<Rex> own() {
    return BooleanSimplifier.withoutRepeats(own);
  }

  List<Rex> above() {
    return above;
  }

  Set<Variable> leftNotNull() {
    return switch (join.kind()) {
      case INNER, SEMI -> rightNotNull();
      case RIGHT, FULL -> Set.of();
      default -> notNullAbove;
    };
  }

  Set<Variable> rightNotNull() {
    if (join.kind().padsLeft()) {
      return Set.of();
    }
    Set<Variable> notNull = Implications.notNull(own);
    if (join.kind() == Kind.INNER || join.kind() == Kind.SEMI) {
      notNull.addAll(notNullAbove);
    }
    return notNull;
  }
}
