package dev.tarn.planner.binder.query;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.DecimalRules;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.planner.binder.scope.BoundRelation;
import dev.tarn.planner.binder.scope.NamedColumn;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/**
 * Binds the query of CREATE TABLE AS.
 *
 * <p>A quotient or a cast to {@code numeric} has just the digits that its operands call for, which
 * are too few for the values that a table gets later. To find the columns that take their type from
 * such an expression, through any subqueries, views and functions, the query is bound a second time
 * with wide types for those expressions. Only the types of that second plan are used, so the table
 * holds the values that the query alone returns.
 */
public final class NewTableBinder {
  private NewTableBinder() {}

  public static BoundRelation bind(SqlNode query, Scope scope) {
    BoundRelation rows = QueryBinder.bind(query, scope);
    BoundRelation wide =
        scope.context().withWideDecimals(() -> QueryBinder.bind(query, scope)).orElse(null);
    // The columns of a PIVOT depend on data, which can change between the two bindings.
    if (wide == null || wide.columns().size() != rows.columns().size()) {
      return rows;
    }
    List<Variable> stored = new ArrayList<>();
    for (NamedColumn column : rows.columns()) {
      Type widened = wide.columns().get(stored.size()).type();
      Type type = TypeRules.mapDecimals(column.type(), widened, NewTableBinder::columnType);
      stored.add(new Variable(column.name(), type));
    }
    return SetOperationBinder.convert(rows, stored, query, scope);
  }

  private static DecimalType columnType(DecimalType type, Type widened) {
    if (!(widened instanceof DecimalType wide) || wide.equals(type)) {
      return type;
    }
    if (DecimalRules.hasQuotientScale(wide)) {
      return DecimalRules.forAnyNumber(type);
    }
    // The query has chosen the scale, as round(x / 2, 2) does.
    return wide.scale() >= type.scale() ? wide : type;
  }
}
