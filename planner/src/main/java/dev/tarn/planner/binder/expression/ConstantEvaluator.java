package dev.tarn.planner.binder.expression;

import dev.tarn.api.SqlState;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.logical.BoundQuery;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.Positions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions whose values binding needs, such as a table function's arguments. */
public final class ConstantEvaluator {
  private ConstantEvaluator() {}

  /** The value of an expression that reads no column. */
  public static @Nullable Object value(Rex expression, String what, SqlNode where, Scope scope) {
    if (expression instanceof Literal literal) {
      return literal.value();
    }
    if (!expression.variables().isEmpty()) {
      throw Positions.error(SqlState.NOT_SUPPORTED, what + " cannot refer to a column", where);
    }
    List<Variable> result = List.of(new Variable("value", expression.type()));
    Rel plan = new Project(Rows.single(), result, List.of(expression));
    return column(plan, result.getFirst(), scope).getFirst();
  }

  /** Runs a plan, and returns the values of one of its outputs. */
  public static List<@Nullable Object> column(Rel plan, Variable column, Scope scope) {
    BoundQuery query = new BoundQuery(plan, List.of(column), List.of(column.name()));
    List<@Nullable Object> values = new ArrayList<>();
    scope.context().catalog().run(query).forEach(row -> values.add(row.getFirst()));
    return values;
  }
}
