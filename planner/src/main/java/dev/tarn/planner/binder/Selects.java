package dev.tarn.planner.binder;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.parser.ExpressionSyntax.Item;
import dev.tarn.planner.parser.QuerySyntax.Distinct;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Binds the clauses of a SELECT, and stacks them in the order in which SQL evaluates them. */
final class Selects {
  private Selects() {}

  /** Binds a SELECT together with the ORDER BY that follows it, which sees its FROM. */
  static BoundRelation bind(SqlSelect select, @Nullable SqlOrderBy orderBy, Scope outer) {
    From from = select.getFrom() == null ? From.nothing() : From.bind(select.getFrom(), outer);
    Block block = new Block();
    Scope scope = outer.select(from.names(), block);
    block.windows.define(select.getWindowList());
    SelectList list =
        SelectList.bind(SyntaxNode.openAll(select.getSelectList(), Item.class), scope);
    List<Rex> where = conditions(select.getWhere(), scope.in(Clause.WHERE));
    if (select.getGroup() != null) {
      block.aggregation.groupBy(Grouping.bind(select.getGroup(), list, scope.in(Clause.GROUP_BY)));
    } else if (select.getHaving() != null) {
      block.aggregation.groupBy(Grouping.NONE);
    }
    List<Rex> having = conditions(select.getHaving(), scope.in(Clause.HAVING));
    List<Rex> qualify = conditions(select.getQualify(), scope.in(Clause.QUALIFY));
    Output output = Output.bind(list, distinct(select), orderBy, scope.in(Clause.ORDER_BY));

    UnaryOperator<Rex> lift = expression -> block.aggregation.lift(expression, select);
    Rel plan = Filter.of(block.draws.supply(from.plan(), where), where);
    plan = block.setReturning.buildForKeys(plan, block.aggregation.keys());
    plan = block.aggregation.build(block.draws.supply(plan, block.aggregation.inputs()));
    plan = Filter.of(block.draws.supply(plan, having), Lists.map(having, lift));
    plan = block.draws.supply(plan, Lists.concat(block.windows.inputs(), qualify));
    plan = Filter.of(block.windows.build(plan, lift), Lists.map(qualify, lift));
    plan = block.setReturning.build(block.draws.supply(plan, block.setReturning.inputs()), lift);
    plan = block.draws.supplyRest(plan);
    return output.build(plan, lift);
  }

  private static @Nullable Distinct distinct(SqlSelect select) {
    List<Distinct> keywords = SyntaxNode.openAll((SqlNodeList) select.operand(0), Distinct.class);
    return keywords.isEmpty() ? null : keywords.getFirst();
  }

  /** With COLUMNS in it, a condition must hold for each column. */
  private static List<Rex> conditions(@Nullable SqlNode condition, Scope scope) {
    if (condition == null) {
      return List.of();
    }
    List<SelectList.Entry> parts =
        scope
            .requireBlock()
            .columnChoice
            .expand(condition, scope, value -> new SelectList.Entry("", null, value));
    return Rexes.parts(
        Call.Form.AND,
        Lists.map(parts, part -> Coercions.toBoolean(part.expression(), condition, scope)));
  }
}
