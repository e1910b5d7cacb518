package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Call.Form;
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
final class JoinConditions {
  private final Join join;
  private final List<Rex> left = new ArrayList<>();
  private final List<Rex> right = new ArrayList<>();
  private final List<Rex> own = new ArrayList<>();
  private final List<Rex> above = new ArrayList<>();
  private final Set<Variable> notNullAbove;

  JoinConditions(Join original, List<Rex> incoming, Set<Variable> notNull) {
    notNullAbove = Implications.notNull(incoming);
    notNullAbove.addAll(notNull);
    join = withoutRejectedPadding(original);
    List<Rex> conditions = Rexes.parts(Form.AND, join.conditions());
    switch (join.kind()) {
      case INNER, SEMI -> placeAnywhere(Lists.concat(conditions, incoming));
      case RIGHT, FULL -> {
        own.addAll(conditions);
        above.addAll(incoming);
      }
      case LEFT, ANTI, MARK, SINGLE, ASOF, ASOF_LEFT -> placeAroundLeftRows(conditions, incoming);
    }
  }

  /** An outer join need not make the padded rows that a condition above it rejects. */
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

  private void placeAnywhere(List<Rex> conditions) {
    for (Rex condition :
        Lists.concat(conditions, Implications.transitive(conditions, conditions))) {
      boolean movable = Rexes.isDeterministic(condition);
      if (movable && condition.readsOnly(join.left().outputSet())) {
        left.add(condition);
      } else if (movable && condition.readsOnly(join.right().outputSet())) {
        right.add(condition);
      } else {
        own.add(condition);
      }
    }
    left.addAll(Implications.onlyOn(join.left().outputSet(), own));
    right.addAll(Implications.onlyOn(join.right().outputSet(), own));
  }

  /** For a join whose own conditions only choose partners, and drop no left row by themselves. */
  private void placeAroundLeftRows(List<Rex> conditions, List<Rex> incoming) {
    Set<Variable> leftColumns = join.left().outputSet();
    Set<Variable> rightColumns = join.right().outputSet();
    for (Rex condition : incoming) {
      boolean waits = !above.isEmpty() && Rexes.canFail(condition);
      (!waits && condition.readsOnly(leftColumns) ? left : above).add(condition);
    }
    left.addAll(Implications.onlyOn(leftColumns, above));
    // These joins stand for subqueries, whose conditions see only the rows that an outer row picks.
    boolean isSubquery = join.kind() == Kind.MARK || join.kind() == Kind.SINGLE;
    for (Rex condition : conditions) {
      boolean movable = isSubquery ? Rexes.isHarmless(condition) : Rexes.isDeterministic(condition);
      (movable && condition.readsOnly(rightColumns) ? right : own).add(condition);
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
    return Connectives.withoutRepeats(own);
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
