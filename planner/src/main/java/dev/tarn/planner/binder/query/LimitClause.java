package dev.tarn.planner.binder.query;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ScalarType;
import dev.tarn.planner.binder.expression.Coercions;
import dev.tarn.planner.binder.expression.ConstantEvaluator;
import dev.tarn.planner.binder.scope.Clause;
import dev.tarn.planner.binder.scope.Namespace;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Sort;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import dev.tarn.planner.logical.WindowFrame;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.QuerySyntax.WithTies;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/** OFFSET, and LIMIT or FETCH. */
record LimitClause(long offset, long count, boolean withTies) {
  static LimitClause bind(@Nullable SqlOrderBy orderBy, Scope scope) {
    if (orderBy == null) {
      return new LimitClause(0, Limit.NONE, false);
    }
    long offset = rows(orderBy.offset, 0, scope);
    if (orderBy.fetch != null && SyntaxNode.open(orderBy.fetch) instanceof WithTies(var count)) {
      if (orderBy.orderList.isEmpty()) {
        throw Positions.error(SqlState.SYNTAX_ERROR, "WITH TIES needs ORDER BY", orderBy.fetch);
      }
      return new LimitClause(offset, rows(count, Limit.NONE, scope), true);
    }
    return new LimitClause(offset, rows(orderBy.fetch, Limit.NONE, scope), false);
  }

  /** Evaluates a row count, and returns {@code ifNull} if it is missing or NULL. */
  static long rows(@Nullable SqlNode node, long ifNull, Scope outer) {
    if (node == null) {
      return ifNull;
    }
    Scope scope = outer.nested(Namespace.EMPTY, Clause.LIMIT);
    Rex value = Coercions.toRowCount(scope.bind(node), node, scope);
    if (!(ConstantEvaluator.value(value, "LIMIT or OFFSET", node, scope) instanceof Long rows)) {
      return ifNull;
    }
    if (rows < 0) {
      throw Positions.error(
          SqlState.INVALID_PARAMETER_VALUE, "LIMIT and OFFSET must not be negative", node);
    }
    return rows;
  }

  /** Sorts a plan's rows, and keeps the wanted ones. */
  Rel build(Rel input, List<OrderKey> order) {
    boolean ranks = withTies && count > 0;
    Rel plan = ranks ? withinRank(input, order) : input;
    plan = order.isEmpty() ? plan : new Sort(plan, order);
    long kept = ranks ? Limit.NONE : count;
    return offset == 0 && kept == Limit.NONE ? plan : new Limit(plan, offset, kept);
  }

  private Rel withinRank(Rel input, List<OrderKey> order) {
    Variable rank = new Variable("rank", ScalarType.BIGINT);
    Window.Item item =
        new Window.Item(new Measure(rank, "rank", List.of()), WindowFrame.DEFAULT, false);
    long last = offset + Math.min(count, Long.MAX_VALUE - offset);
    return new Filter(
        new Window(input, List.of(), order, List.of(item)),
        List.of(Rexes.predicate("<=", rank, Literal.bigint(last))));
  }
}
