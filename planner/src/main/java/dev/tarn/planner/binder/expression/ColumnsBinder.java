package dev.tarn.planner.binder.expression;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ListType;
import dev.tarn.planner.binder.scope.NamedColumn;
import dev.tarn.planner.binder.scope.QueryBlock;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.binder.scope.SelectItem;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.parser.ExpressionSyntax.Star;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** Binds {@code COLUMNS(...)} as the column for which the expression around it is being bound. */
final class ColumnsBinder {
  private ColumnsBinder() {}

  static Rex bind(SqlNode selector, SqlNode node, Scope scope) {
    QueryBlock block = scope.block();
    if (block == null || !block.columnsExpansion.isOpen()) {
      throw scope.clause().refuse(SqlState.NOT_SUPPORTED, "COLUMNS", node);
    }
    return block.columnsExpansion.currentColumn(() -> choose(selector, scope), node);
  }

  /** The selector is a star, a list of names, or a regular expression. */
  private static List<SelectItem> choose(SqlNode selector, Scope scope) {
    if (SyntaxNode.open(selector) instanceof Star star) {
      return StarExpander.expand(star, selector, scope);
    }
    List<NamedColumn> all = scope.names().columns();
    Rex pattern = scope.bind(selector);
    List<Rex> tests =
        Lists.map(
            all,
            column ->
                pattern.type() instanceof ListType
                    ? test("list_contains", pattern, Literals.text(column.name()), selector, scope)
                    : test(
                        "regexp_matches", Literals.text(column.name()), pattern, selector, scope));
    Rex list = FunctionBinder.call("list_value", tests, selector, scope);
    List<?> matches =
        (List<?>) Objects.requireNonNull(ConstantEvaluator.value(list, "COLUMNS", selector, scope));
    return IntStream.range(0, all.size())
        .filter(i -> Objects.equals(matches.get(i), true))
        .mapToObj(i -> SelectItem.of(all.get(i)))
        .toList();
  }

  private static Rex test(String function, Rex first, Rex second, SqlNode where, Scope scope) {
    return FunctionBinder.call(function, List.of(first, second), where, scope);
  }
}
