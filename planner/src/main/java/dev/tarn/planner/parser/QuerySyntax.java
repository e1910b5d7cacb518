package dev.tarn.planner.parser;

import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.SetOperation;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Queries and their clauses, beside Calcite's SELECT, WITH and ORDER BY. */
public sealed interface QuerySyntax extends Syntax {
  /** VALUES. Each row is an {@link ExpressionSyntax.Row}. */
  record ValuesList(List<SqlNode> rows) implements QuerySyntax {}

  /** Two or more queries with the same operator between them. */
  record SetQuery(SetOperator operator, List<SqlNode> operands) implements QuerySyntax {}

  record SetOperator(SetOperation.Kind kind, boolean all, boolean byName) {}

  record WithItem(
      String name,
      List<String> columnNames,
      SqlNode query,
      boolean recursive,
      Cte.Materialization materialization)
      implements QuerySyntax {}

  /** The DISTINCT of a SELECT, with the keys of DISTINCT ON if it has any. */
  record Distinct(List<SqlNode> keys) implements QuerySyntax {}

  record GroupingSets(List<SqlNode> elements) implements QuerySyntax {}

  record NamedWindow(String name, ExpressionSyntax.WindowSpec window) implements QuerySyntax {}

  /** The count of {@code FETCH FIRST count ROWS WITH TIES}. */
  record WithTies(SqlNode count) implements QuerySyntax {}
}
