package dev.tarn.planner.binder.query;

import dev.tarn.api.SqlState;
import dev.tarn.planner.binder.expression.Coercions;
import dev.tarn.planner.binder.expression.ComparisonBinder;
import dev.tarn.planner.binder.expression.FunctionBinder;
import dev.tarn.planner.binder.expression.Literals;
import dev.tarn.planner.binder.scope.BoundRelation;
import dev.tarn.planner.binder.scope.Clause;
import dev.tarn.planner.binder.scope.NamedColumn;
import dev.tarn.planner.binder.scope.QueryBlock;
import dev.tarn.planner.binder.scope.Scope;
import dev.tarn.planner.binder.scope.SelectItem;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Unnest;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.ExpressionSyntax.Item;
import dev.tarn.planner.parser.Positions;
import dev.tarn.planner.parser.TableSyntax.Unpivot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/**
 * Binds UNPIVOT. It builds a list of the columns' names and lists of their values, and unnests
 * those lists together.
 */
final class UnpivotBinder {
  /** What one output row takes from an input row. */
  private record Slice(String name, List<Rex> values) {}

  private UnpivotBinder() {}

  static BoundRelation bind(Unpivot unpivot, SqlNode node, Scope outer) {
    BoundFrom from = BoundFrom.bind(unpivot.table(), outer);
    QueryBlock block = new QueryBlock();
    Scope scope = outer.select(from.names(), block).in(Clause.FROM);
    List<Slice> slices = new ArrayList<>();
    unpivot.columns().forEach(item -> slices.addAll(slices(item, scope)));
    int width = unpivot.valueColumns().size();
    if (Lists.any(slices, slice -> slice.values().size() != width)) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR, "Each item of this UNPIVOT needs " + width + " columns", node);
    }
    List<Rex> lists = new ArrayList<>();
    lists.add(list(slices, slice -> Literals.text(slice.name()), node, scope));
    for (int i = 0; i < width; i++) {
      int position = i;
      lists.add(list(slices, slice -> slice.values().get(position), node, scope));
    }
    List<Variable> added = new ArrayList<>();
    for (String name : Lists.concat(List.of(unpivot.nameColumn()), unpivot.valueColumns())) {
      added.add(new Variable(name, lists.get(added.size()).type().children().getFirst()));
    }
    Rel plan = new Unnest(block.volatileCalls.computeRemaining(from.plan()), lists, added, null);
    if (!unpivot.includeNulls()) {
      plan = new Filter(plan, Lists.map(added.subList(1, added.size()), Rexes::isNotNull));
    }
    Set<Variable> used = Rexes.variables(lists);
    List<NamedColumn> kept =
        Lists.filter(from.names().columns(), column -> !used.contains(column.variable()));
    return new BoundRelation(plan, Lists.concat(kept, NamedColumn.of(added)));
  }

  private static List<Slice> slices(Item item, Scope scope) {
    List<Item> parts =
        Lists.map(
            ComparisonBinder.parts(item.expression()),
            part -> new Item(asColumn(part), null, item.text()));
    List<SelectItem> entries = SelectList.bind(parts, scope).entries();
    if (Lists.any(entries, entry -> !scope.names().ownsAny(entry.expression().variables()))) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR,
          "Each item of UNPIVOT must read a column of its table",
          item.expression());
    }
    if (parts.size() < entries.size()) {
      return Lists.map(entries, entry -> new Slice(entry.name(), List.of(entry.expression())));
    }
    List<String> names = Lists.map(entries, UnpivotBinder::name);
    return List.of(
        new Slice(
            item.alias() != null ? item.alias() : String.join("_", names),
            Lists.map(entries, SelectItem::expression)));
  }

  /** A number or a string on its own, such as {@code 2023} or {@code 'jan'}, names a column. */
  private static SqlNode asColumn(SqlNode item) {
    if (!(item instanceof SqlLiteral literal)) {
      return item;
    }
    String name = String.valueOf(Literals.bind(literal).value());
    return new SqlIdentifier(name, item.getParserPosition());
  }

  /** Names an item. An expression that reads just one column takes that column's name. */
  private static String name(SelectItem entry) {
    Set<Variable> read = entry.expression().variables();
    return entry.expression() instanceof Variable || read.size() != 1
        ? entry.name()
        : read.iterator().next().name();
  }

  private static Rex list(
      List<Slice> slices, Function<Slice, Rex> part, SqlNode node, Scope scope) {
    List<Rex> values = Coercions.unify(Lists.map(slices, part), "UNPIVOT", node, scope);
    return FunctionBinder.call("list_value", values, node, scope);
  }
}
