package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A view of a call that compares two values of one type. */
public record Comparison(Operator operator, Rex left, Rex right) {
  /** The comparison operators. */
  public enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    NOT_DISTINCT("is_not_distinct_from"),
    DISTINCT("is_distinct_from");

    private static final Map<String, Operator> BY_FUNCTION =
        Lists.zip(Lists.map(List.of(values()), each -> each.function), List.of(values()));

    private final String function;

    Operator(String function) {
      this.function = function;
    }

    public boolean isEquality() {
      return this == EQUAL || this == NOT_DISTINCT;
    }

    public boolean isLess() {
      return this == LESS || this == LESS_OR_EQUAL;
    }

    public boolean isRange() {
      return isLess() || this == GREATER || this == GREATER_OR_EQUAL;
    }
  }

  /** Returns an expression as a comparison, or null if it is not one. */
  public static @Nullable Comparison of(Rex expression) {
    if (!(expression instanceof Call call)) {
      return null;
    }
    Operator operator = Operator.BY_FUNCTION.get(call.name());
    return operator == null || !call.operand(0).type().equals(call.operand(1).type())
        ? null
        : new Comparison(operator, call.operand(0), call.operand(1));
  }

  /**
   * Returns an expression as a comparison whose right operand reads only {@code variables}, and
   * whose left operand reads none of them. The operands are swapped if needed. Returns null if
   * there is no such comparison.
   */
  public static @Nullable Comparison against(Rex expression, Set<Variable> variables) {
    Comparison comparison = of(expression);
    if (comparison == null) {
      return null;
    }
    Comparison turned = comparison.left.readsAny(variables) ? comparison.mirrored() : comparison;
    return !turned.left.readsAny(variables)
            && turned.right.readsAny(variables)
            && turned.right.readsOnly(variables)
        ? turned
        : null;
  }

  /**
   * Returns a join condition as a comparison of a left value with a right value, or null if it is
   * not one.
   */
  public static @Nullable Comparison across(Rex condition, Join join) {
    Comparison comparison = against(condition, join.right().outputSet());
    return comparison != null && comparison.left.readsAny(join.left().outputSet())
        ? comparison
        : null;
  }

  /** The equalities between a left and a right value among a join's conditions and comparison. */
  public static List<Comparison> keys(Join join) {
    List<Comparison> keys = new ArrayList<>();
    for (Rex condition : join.expressions()) {
      Comparison comparison = across(condition, join);
      if (comparison != null && comparison.operator.isEquality()) {
        keys.add(comparison);
      }
    }
    return keys;
  }

  /** The same test with the operands swapped. */
  public Comparison mirrored() {
    Operator mirror =
        switch (operator) {
          case LESS -> Operator.GREATER;
          case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
          case GREATER -> Operator.LESS;
          case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
          case EQUAL, NOT_EQUAL, NOT_DISTINCT, DISTINCT -> operator;
        };
    return new Comparison(mirror, /* left= */ right, /* right= */ left);
  }

  /**
   * Returns the opposite comparison. This is valid for doubles too, because SQL orders NaN like any
   * other value.
   */
  public Comparison negated() {
    Operator opposite =
        switch (operator) {
          case EQUAL -> Operator.NOT_EQUAL;
          case NOT_EQUAL -> Operator.EQUAL;
          case LESS -> Operator.GREATER_OR_EQUAL;
          case LESS_OR_EQUAL -> Operator.GREATER;
          case GREATER -> Operator.LESS_OR_EQUAL;
          case GREATER_OR_EQUAL -> Operator.LESS;
          case NOT_DISTINCT -> Operator.DISTINCT;
          case DISTINCT -> Operator.NOT_DISTINCT;
        };
    return new Comparison(opposite, left, right);
  }

  /** The same operator on other operands. */
  public Rex call(Rex newLeft, Rex newRight) {
    return Rexes.predicate(operator.function, newLeft, newRight);
  }

  public Rex call() {
    return call(left, right);
  }
}
