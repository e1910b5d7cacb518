package dev.tarn.planner.parser;

import dev.tarn.planner.parser.QuerySyntax.SetOperator;
import dev.tarn.planner.parser.QuerySyntax.SetQuery;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Combines the operands of set operations from left to right. Consecutive uses of the same operator
 * become one node.
 */
final class SetChain {
  private List<SqlNode> operands = new ArrayList<>();
  private @Nullable SetOperator operator;

  SetChain(SqlNode first) {
    operands.add(first);
  }

  void add(SetOperator next, SqlNode operand) {
    if (!next.equals(operator)) {
      operands = new ArrayList<>(List.of(build()));
      operator = next;
    }
    operands.add(operand);
  }

  SqlNode build() {
    return operator == null
        ? operands.getFirst()
        : Nodes.of(new SetQuery(operator, operands), operands.get(1).getParserPosition());
  }
}
