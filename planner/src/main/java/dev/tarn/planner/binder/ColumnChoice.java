package dev.tarn.planner.binder;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ListType;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.parser.ExpressionSyntax.Star;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.SyntaxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The state of {@code COLUMNS(...)} while the expression around it is bound once for each column.
 */
final class ColumnChoice {
  private boolean isOpen;
  private @Nullable List<SelectList.Entry> columns;
  private int current;

  /** An expression's entry, or one for each column that a COLUMNS in it chooses. */
  List<SelectList.Entry> expand(
      SqlNode expression, Scope scope, Function<Rex, SelectList.Entry> plain) {
    isOpen = true;
    current = 0;
    Rex first = scope.bind(expression);
    List<SelectList.Entry> chosen = columns;
    List<SelectList.Entry> entries = new ArrayList<>();
    if (chosen == null) {
      entries.add(plain.apply(first));
    } else {
      for (; current < chosen.size(); current++) {
        Rex value = current == 0 ? first : scope.bind(expression);
        entries.add(new SelectList.Entry(chosen.get(current).name(), null, value));
      }
    }
    isOpen = false;
    columns = null;
    return entries;
  }

  static Rex bind(SqlNode selector, SqlNode node, Scope scope) {
    Block block = scope.block();
    if (block == null || !block.columnChoice.isOpen) {
      throw scope.clause().refuse(SqlState.NOT_SUPPORTED, "COLUMNS", node);
    }
    ColumnChoice choice = block.columnChoice;
    if (choice.columns == null) {
      choice.isOpen = false;
      choice.columns = choose(selector, scope);
      choice.isOpen = true;
    }
    if (choice.columns.isEmpty()) {
      throw Positions.error(SqlState.UNDEFINED_COLUMN, "COLUMNS matches no column", node);
    }
    return choice.columns.get(choice.current).expression();
  }

  /** The selector is a star, a list of names, or a regular expression. */
  private static List<SelectList.Entry> choose(SqlNode selector, Scope scope) {
    if (SyntaxNode.open(selector) instanceof Star star) {
      return Stars.expand(star, selector, scope);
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
    Rex list = Functions.call("list_value", tests, selector, scope);
    List<?> matches =
        (List<?>) Objects.requireNonNull(Constants.value(list, "COLUMNS", selector, scope));
    return IntStream.range(0, all.size())
        .filter(i -> Objects.equals(matches.get(i), true))
        .mapToObj(i -> SelectList.Entry.of(all.get(i)))
        .toList();
  }

  private static Rex test(String function, Rex first, Rex second, SqlNode where, Scope scope) {
    return Functions.call(function, List.of(first, second), where, scope);
  }
}
