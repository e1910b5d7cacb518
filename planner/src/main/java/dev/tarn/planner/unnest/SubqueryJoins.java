package dev.tarn.planner.unnest;

import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.Sort;
import dev.tarn.planner.logical.Subquery;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Takes subqueries out of expressions, and adds a dependent join to a plan for each of them. */
final class SubqueryJoins {
  private final UnaryOperator<Rel> expandPlan;
  private Rel plan;

  SubqueryJoins(Rel input, UnaryOperator<Rel> expandPlan) {
    this.expandPlan = expandPlan;
    plan = input;
  }

  Rel plan() {
    return plan;
  }

  /** Keeps only the rows for which a condition is true, with a semi or anti join if it can. */
  void require(Rex condition) {
    Rex tested = condition;
    boolean negated = false;
    while (tested instanceof Call call && call.is("not")) {
      tested = call.operand(0);
      negated = !negated;
    }
    if (tested instanceof Subquery subquery && subquery.kind() != Subquery.Kind.SCALAR) {
      Rex test = extract(subquery.value());
      Rel rows = expand(subquery, List.of());
      if (subquery.kind() == Subquery.Kind.EXISTS) {
        plan = new Join(negated ? Kind.ANTI : Kind.SEMI, plan, simplifyForExists(rows), List.of());
        return;
      }
      if (!negated) {
        plan = new Join(Kind.SEMI, plan, rows, Rexes.conjuncts(test));
        return;
      }
      List<Rex> keys = AnyEvaluation.keys(test, rows);
      if (!keys.isEmpty()) {
        plan = new Join(Kind.ANTI, plan, rows, List.of(), keys, null);
        return;
      }
      keep(Rexes.not(any(rows, test, List.of())));
    } else {
      keep(extract(condition));
    }
  }

  private Rel expand(Subquery subquery, List<Rex> guard) {
    CorrelatedVolatileCalls.Sides sides =
        CorrelatedVolatileCalls.forEachRow(plan, expandPlan.apply(subquery.plan()), guard);
    plan = sides.left();
    return sides.right();
  }

  private void keep(Rex condition) {
    plan = new Filter(plan, List.of(condition));
  }

  /** Returns an expression with its subqueries replaced by outputs of {@link #plan()}. */
  Rex extract(Rex expression) {
    return extract(expression, List.of());
  }

  /**
   * Replaces the subqueries in an expression that is evaluated only for the rows that pass {@code
   * guard}.
   */
  private Rex extract(Rex expression, List<Rex> guard) {
    if (!SubqueryRemover.hasSubquery(expression)) {
      return expression;
    }
    if (expression instanceof Subquery subquery) {
      Rex value = extract(subquery.value(), guard);
      Rel rows = expand(subquery, guard);
      return switch (subquery.kind()) {
        case SCALAR -> scalar(rows, value, guard);
        case EXISTS -> mark("exists", simplifyForExists(rows), List.of(), guard);
        case ANY -> any(rows, value, guard);
      };
    }
    Call call = (Call) expression;
    List<Rex> operands = new ArrayList<>();
    for (Rex operand : call.operands()) {
      operands.add(
          SubqueryRemover.hasSubquery(operand)
              ? extract(operand, Lists.concat(guard, guardOfNext(call, operands)))
              : operand);
    }
    return call.withOperands(operands);
  }

  /**
   * Returns the conditions under which a call evaluates its next operand, given the operands before
   * it.
   */
  private static List<Rex> guardOfNext(Call call, List<Rex> done) {
    List<Rex> guard = new ArrayList<>();
    for (int i = 0; i < done.size() && Rexes.isDeterministic(done.get(i)); i++) {
      Rex earlier = done.get(i);
      switch (call.form()) {
        case AND -> guard.add(Rexes.coalesce(earlier, Literal.TRUE));
        case OR -> guard.add(isNotTrue(earlier));
        case COALESCE -> guard.add(Rexes.isNull(earlier));
        case CASE -> {
          if (i % 2 == 0) {
            guard.add(i == done.size() - 1 ? earlier : isNotTrue(earlier));
          }
        }
        default -> {}
      }
    }
    return guard;
  }

  private static Rex isNotTrue(Rex condition) {
    return Rexes.not(Rexes.coalesce(condition, Literal.FALSE));
  }

  private Rex any(Rel rows, Rex test, List<Rex> guard) {
    List<Rex> keys = AnyEvaluation.keys(test, rows);
    if (!keys.isEmpty()) {
      return mark("found", rows, keys, guard);
    }
    Rel summary = AnyEvaluation.summarize(rows, test);
    return scalar(summary, summary.outputs().getFirst(), guard);
  }

  private Rex mark(String name, Rel rows, List<Rex> keys, List<Rex> guard) {
    Variable mark = new Variable(name, ScalarType.BOOLEAN);
    boolean guarded =
        !guard.isEmpty() && (canFailForSomeRows(rows) || Lists.any(keys, Rexes::canFail));
    plan = new Join(Kind.MARK, plan, rows, guarded ? guard : List.of(), keys, mark);
    return mark;
  }

  /**
   * Joins a scalar subquery. Where possible its select list moves into the outer expression, so
   * that it can fail only for rows that evaluate that expression.
   */
  private Rex scalar(Rel rows, Rex value, List<Rex> guard) {
    if (rows instanceof Project project
        && Lists.all(project.expressions(), Rexes::isDeterministic)) {
      Rex inlined = value.replace(project.definitions());
      if (value instanceof Variable || !Lists.any(project.expressions(), Call.class::isInstance)) {
        return scalar(project.input(), inlined, guard);
      }
    }
    if (Rows.isSingle(rows)) {
      return value;
    }
    if (rows instanceof Project
        && Rows.isSingle(rows.input())
        && !rows.outerReferences().isEmpty()
        && !canFailForSomeRows(rows)) {
      plan = new Join(Kind.INNER, plan, rows, List.of());
      return value;
    }
    if (rows instanceof Aggregate aggregate && aggregate.isScalar()) {
      plan =
          !guard.isEmpty() && canFailForSomeRows(rows)
              ? new Join(Kind.LEFT, plan, rows, guard)
              : new Join(Kind.INNER, plan, rows, List.of());
      return value;
    }
    ExtraColumns right = new ExtraColumns(rows);
    Rex result =
        value instanceof Variable && rows.outputSet().contains(value)
            ? value
            : Rexes.choose(
                right.variable(Literal.TRUE, "found"), value, Literal.nullOf(value.type()));
    plan = new Join(Kind.SINGLE, plan, right.build(), guard);
    return result;
  }

  private static boolean canFailForSomeRows(Rel rows) {
    return !rows.outerReferences().isEmpty()
        && Lists.any(
            rows.nodes(),
            node ->
                (node instanceof Join join && join.kind() == Kind.SINGLE)
                    || (node instanceof CteScan && !node.outerReferences().isEmpty())
                    || Lists.any(node.expressions(), Rexes::canFail));
  }

  /** Simplifies a plan for EXISTS. The result has a row if and only if the given plan has one. */
  private static Rel simplifyForExists(Rel rows) {
    return switch (rows) {
      case Project _, Sort _, Window _ -> simplifyForExists(rows.input());
      case Limit limit when limit.offset() == 0 && limit.count() > 0 ->
          simplifyForExists(rows.input());
      case Aggregate aggregate ->
          aggregate.hasTotal() ? Rows.single() : simplifyForExists(aggregate.input());
      default -> rows.outerReferences().isEmpty() ? new Limit(rows, 0, 1) : rows;
    };
  }
}
