package dev.tarn.planner.binder;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.parser.QuerySyntax.SetQuery;
import dev.tarn.planner.parser.QuerySyntax.ValuesList;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;

/** Binds queries, by handing each kind to the class that knows it. */
final class Queries {
  private Queries() {}

  static BoundRelation bind(SqlNode node, Scope scope) {
    scope.binding().enter(node);
    BoundRelation relation =
        switch (SyntaxNode.open(node)) {
          case SqlSelect select -> Selects.bind(select, null, scope);
          case SqlOrderBy ordered when ordered.query instanceof SqlSelect select ->
              Selects.bind(select, ordered, scope);
          case SqlOrderBy ordered -> sort(ordered, scope);
          case SqlWith with -> bind(with.body, Ctes.define(with.withList, scope));
          case SetQuery set -> SetOperations.bind(set, node, scope);
          case ValuesList values -> RowLists.bind(values, null, scope);
          default -> throw new IllegalArgumentException("Not a query: " + node.getKind());
        };
    scope.binding().leave();
    return relation;
  }

  /** An ORDER BY that sees only the columns of the query before it. */
  private static BoundRelation sort(SqlOrderBy ordered, Scope outer) {
    BoundRelation input = bind(ordered.query, outer);
    Scope scope = outer.nested(Namespace.of(input.columns(), null), Clause.ORDER_OF_RESULT);
    SelectList list = new SelectList(Lists.map(input.columns(), SelectList.Entry::of));
    return Output.bind(list, null, ordered, scope).build(input.plan(), UnaryOperator.identity());
  }
}
