package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.EqualityClasses;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Derives further conditions from conditions that are known to be true. */
final class Implications {
  private Implications() {}

  /** The variables that are not NULL in any row that passes all conditions. */
  static Set<Variable> notNull(List<Rex> conditions) {
    Set<Variable> found = new HashSet<>();
    for (Rex condition : conditions) {
      found.addAll(notNull(condition));
    }
    return found;
  }

  private static Set<Variable> notNull(Rex condition) {
    if (!(condition instanceof Call call)) {
      return nullPropagating(condition);
    }
    return switch (call.form()) {
      case AND -> notNull(call.operands());
      case OR -> common(call.operands(), Implications::notNull);
      default -> nullPropagating(call.is("is_not_null") ? call.operand(0) : call);
    };
  }

  /** Returns the variables for which a NULL makes the whole expression NULL. */
  private static Set<Variable> nullPropagating(Rex expression) {
    Set<Variable> found = new HashSet<>();
    if (expression instanceof Variable variable) {
      found.add(variable);
    } else if (expression instanceof Call call && Rexes.isStrict(call)) {
      call.operands().forEach(operand -> found.addAll(nullPropagating(operand)));
    }
    return found;
  }

  private static Set<Variable> common(List<Rex> operands, Function<Rex, Set<Variable>> each) {
    Set<Variable> common = each.apply(operands.getFirst());
    for (int i = 1; i < operands.size() && !common.isEmpty(); i++) {
      common.retainAll(each.apply(operands.get(i)));
    }
    return common;
  }

  /**
   * Weaker conditions on only some columns. From {@code (a = 1 AND b = 2) OR (a = 3 AND b = 4)}
   * follows {@code a IN (1, 3)}.
   */
  static List<Rex> onlyOn(Set<Variable> columns, List<Rex> conditions) {
    List<Rex> implied = new ArrayList<>();
    for (Rex condition : conditions) {
      if (condition.readsAny(columns)) {
        implied.addAll(Rexes.conjuncts(weakened(condition, columns)));
      }
    }
    implied.removeIf(Literal.TRUE::equals);
    return implied;
  }

  private static Rex weakened(Rex condition, Set<Variable> columns) {
    if (condition instanceof Call call && (call.form() == Form.AND || call.form() == Form.OR)) {
      List<Rex> parts = Lists.map(call.operands(), part -> weakened(part, columns));
      return call.form() == Form.AND ? BooleanSimplifier.and(parts) : BooleanSimplifier.or(parts);
    }
    return condition.readsOnly(columns) && Rexes.isHarmless(condition) ? condition : Literal.TRUE;
  }

  /**
   * For each comparison of a column with constants, derives the same comparison for the columns
   * that equal it.
   */
  static List<Rex> transitive(List<Rex> conditions, List<Rex> equalities) {
    List<Rex> tests = Lists.filter(conditions, Implications::comparesColumnWithConstants);
    if (tests.isEmpty()) {
      return List.of();
    }
    EqualityClasses classes = new EqualityClasses();
    for (Rex equality : equalities) {
      Comparison pair = Comparison.of(equality);
      if (pair != null
          && pair.operator().isEquality()
          && pair.left() instanceof Variable
          && pair.right() instanceof Variable) {
        classes.add(pair.left(), pair.right());
      }
    }
    List<Rex> implied = new ArrayList<>();
    for (Rex test : tests) {
      for (Rex other : classes.classOf(test.operands().getFirst())) {
        implied.add(test.substitute(_ -> other));
      }
    }
    return Lists.filter(Lists.distinct(implied), each -> !conditions.contains(each));
  }

  private static boolean comparesColumnWithConstants(Rex condition) {
    Comparison comparison = Comparison.of(condition);
    return comparison != null
        ? comparison.left() instanceof Variable && comparison.right() instanceof Literal
        : condition instanceof Call call
            && call.form() == Form.IN
            && call.operand(0) instanceof Variable;
  }
}
