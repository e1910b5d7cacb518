package dev.tarn.exec.expression;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.expression.Expression.And;
import dev.tarn.exec.expression.Expression.Call;
import dev.tarn.exec.expression.Expression.ColumnRef;
import dev.tarn.exec.expression.Expression.In;
import dev.tarn.exec.expression.Expression.Or;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.compare.RangeSelector;
import dev.tarn.exec.kernel.compare.SelectLoops;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Compiles conditions into filters. A filter passes the rows where its condition has a wanted
 * value, true or false, so NOT costs nothing and NULL never passes.
 */
final class FilterCompiler {
  private FilterCompiler() {}

  static RowFilter compile(Expression condition, boolean wanted, EvaluationScope scope) {
    if (condition instanceof Call call && call.name().equals("not")) {
      return compile(call.arguments().getFirst(), !wanted, scope);
    }
    if (Expressions.isConstant(condition)) {
      return byValue(condition, wanted, scope);
    }
    RowFilter direct = compileDirect(condition, wanted, scope);
    ColumnRef column = DictionaryCache.soleColumn(condition);
    if (column == null) {
      return direct;
    }
    Node input = scope.node(column);
    DictionaryCache<DictionaryFilter> cache =
        new DictionaryCache<>(
            column,
            scope,
            entries ->
                new DictionaryFilter(compileDirect(condition, wanted, entries), entries)::refresh);
    return selected -> {
      Column encoded = input.evaluate();
      DictionaryFilter table = cache.get(encoded);
      return table == null ? direct.select(selected) : table.select(encoded, selected);
    };
  }

  private static RowFilter compileDirect(
      Expression condition, boolean wanted, EvaluationScope scope) {
    if (condition instanceof And || condition instanceof Or) {
      boolean needsAll = (condition instanceof And) == wanted;
      return needsAll
          ? all(condition.arguments(), wanted, scope)
          : any(condition.arguments(), wanted, scope);
    }
    LiteralComparison comparison = LiteralComparison.of(condition, wanted);
    RowFilter filter = null;
    if (comparison != null) {
      filter = KernelNode.of(comparison.toCall(), scope).asFilter(true);
    } else if (condition instanceof Call || condition instanceof In) {
      filter = KernelNode.of(condition, scope).asFilter(wanted);
    }
    return filter != null ? filter : byValue(condition, wanted, scope);
  }

  private static RowFilter byValue(Expression condition, boolean wanted, EvaluationScope scope) {
    Node node = scope.node(condition);
    ColumnBuffer buffer = new ColumnBuffer(scope.memory());
    return selected -> SelectLoops.booleans(buffer.flatten(node.evaluate()), wanted, selected);
  }

  private static RowFilter all(List<Expression> parts, boolean wanted, EvaluationScope scope) {
    List<List<Expression>> groups = groupBounds(parts, wanted);
    if (groups.size() == 1 && parts.size() > 1) {
      return range(parts, wanted, scope);
    }
    List<Expression> conditions =
        groups.stream()
            .map(
                group ->
                    group.size() == 1 ? group.getFirst() : wanted ? new And(group) : new Or(group))
            .toList();
    RowFilter first = compile(conditions.getFirst(), wanted, scope);
    List<Step> rest =
        conditions.stream().skip(1).map(part -> Step.of(part, wanted, scope.child())).toList();
    RowSet passing = new RowSet(scope);
    return selected -> {
      int count = first.select(selected);
      for (int i = 0; i < rest.size() && count > 0; i++) {
        rest.get(i).scope.bind(selected, count);
        count = passing.keep(selected, count, rest.get(i).filter);
      }
      return count;
    };
  }

  private static RowFilter any(List<Expression> parts, boolean wanted, EvaluationScope scope) {
    RowFilter first = compile(parts.getFirst(), wanted, scope);
    List<Step> rest =
        parts.stream().skip(1).map(part -> Step.of(part, wanted, scope.child())).toList();
    RowSet undecided = new RowSet(scope);
    RowSet passing = new RowSet(scope);
    return selected -> {
      undecided.fill(scope.size());
      undecided.take(first);
      for (int i = 0; i < rest.size() && undecided.count() > 0; i++) {
        undecided.bind(rest.get(i).scope);
        undecided.take(rest.get(i).filter);
      }
      System.arraycopy(undecided.rows(), 0, selected, 0, undecided.count());
      return passing.complement(selected, undecided.count(), scope.size());
    };
  }

  /**
   * Groups the comparisons that bound the same number, at the position of the first of them. Every
   * other part is a group of its own.
   */
  private static List<List<Expression>> groupBounds(List<Expression> parts, boolean wanted) {
    Map<Object, List<Expression>> groups = new LinkedHashMap<>();
    for (Expression part : parts) {
      LiteralComparison comparison = LiteralComparison.of(part, wanted);
      Object key =
          comparison != null && comparison.isBoundOnWord() ? comparison.operand() : new Object();
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(part);
    }
    return List.copyOf(groups.values());
  }

  private static RowFilter range(List<Expression> parts, boolean wanted, EvaluationScope scope) {
    List<LiteralComparison> bounds =
        parts.stream()
            .map(part -> Objects.requireNonNull(LiteralComparison.of(part, wanted)))
            .toList();
    RangeSelector range = RangeSelector.ALL;
    for (LiteralComparison bound : bounds) {
      range = range.restrict(bound.relation(), bound.word());
    }
    KernelContext context = scope.newKernelContext(ScalarType.BOOLEAN, KernelContext.Mode.STRICT);
    return Objects.requireNonNull(
        new KernelNode(scope, context, range, List.of(bounds.getFirst().operand()), true)
            .asFilter(true));
  }

  private record Step(EvaluationScope scope, RowFilter filter) {
    static Step of(Expression condition, boolean wanted, EvaluationScope scope) {
      return new Step(scope, compile(condition, wanted, scope));
    }
  }
}
