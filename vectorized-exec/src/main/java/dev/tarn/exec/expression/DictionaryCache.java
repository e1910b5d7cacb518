package dev.tarn.exec.expression;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.expression.Expression.ColumnRef;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression of one column once for each entry of that column's dictionary, instead of
 * once for each row.
 *
 * <p>It does so only after the dictionary has been used by half as many rows as it has entries, so
 * it never costs much more than evaluating each row. If the expression fails for any entry, it is
 * evaluated row by row instead, so that only a row that uses that entry raises the error.
 */
final class DictionaryCache<T> {
  private static final int MAX_ENTRIES = 1 << 17;

  private final ColumnRef column;
  private final EvaluationScope entries;
  private final Function<EvaluationScope, Supplier<T>> compiler;
  private @Nullable Supplier<T> work;
  private @Nullable Column dictionary;
  private @Nullable T result;
  private long rowsUntilWorthwhile;

  DictionaryCache(
      ColumnRef column, EvaluationScope scope, Function<EvaluationScope, Supplier<T>> compiler) {
    this.column = column;
    this.compiler = compiler;
    entries = scope.detached();
  }

  /** The one column on which a deterministic expression depends, if there is just one. */
  static @Nullable ColumnRef soleColumn(Expression expression) {
    Set<ColumnRef> found = new HashSet<>();
    return collect(expression, found)
            && found.size() == 1
            && Expressions.isDeterministic(expression)
        ? found.iterator().next()
        : null;
  }

  private static boolean collect(Expression expression, Set<ColumnRef> found) {
    if (expression instanceof ColumnRef column) {
      found.add(column);
    }
    for (Expression argument : expression.arguments()) {
      if (!collect(argument, found)) {
        return false;
      }
    }
    return found.size() <= 1;
  }

  /** The result for the column's dictionary, or null if the caller is to work by row. */
  @Nullable T get(Column encoded) {
    Column current = encoded.dictionary();
    if (current == null || current.size() > MAX_ENTRIES) {
      return null;
    }
    if (current != dictionary) {
      dictionary = current;
      result = null;
      rowsUntilWorthwhile = current.size() / 2;
    }
    if (result == null) {
      rowsUntilWorthwhile -= encoded.size();
      if (rowsUntilWorthwhile <= 0) {
        compute(current);
      }
    }
    return result;
  }

  private void compute(Column current) {
    if (work == null) {
      work = compiler.apply(entries);
    }
    Column[] columns = new Column[column.index() + 1];
    columns[column.index()] = current;
    entries.bind(new Batch(current.size(), columns));
    try {
      result = work.get();
    } catch (TarnException _) {
      rowsUntilWorthwhile = Long.MAX_VALUE;
    }
  }
}
