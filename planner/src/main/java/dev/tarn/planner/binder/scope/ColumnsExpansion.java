package dev.tarn.planner.binder.scope;

import dev.tarn.api.SqlState;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.parser.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The state of {@code COLUMNS(...)} while the expression around it is bound once for each column.
 */
public final class ColumnsExpansion {
  private boolean isOpen;
  private @Nullable List<SelectItem> columns;
  private int current;

  /**
   * Binds an expression as one item. If it contains COLUMNS, binds it once for each chosen column.
   */
  public List<SelectItem> expand(SqlNode expression, Scope scope, Function<Rex, SelectItem> plain) {
    isOpen = true;
    current = 0;
    Rex first = scope.bind(expression);
    List<SelectItem> chosen = columns;
    List<SelectItem> entries = new ArrayList<>();
    if (chosen == null) {
      entries.add(plain.apply(first));
    } else {
      for (; current < chosen.size(); current++) {
        Rex value = current == 0 ? first : scope.bind(expression);
        entries.add(new SelectItem(chosen.get(current).name(), null, value));
      }
    }
    isOpen = false;
    columns = null;
    return entries;
  }

  /** Whether {@link #expand} is binding an expression, which is where COLUMNS is allowed. */
  public boolean isOpen() {
    return isOpen;
  }

  /** Returns the column that COLUMNS stands for now. The first call chooses all the columns. */
  public Rex currentColumn(Supplier<List<SelectItem>> chooser, SqlNode node) {
    if (columns == null) {
      isOpen = false;
      columns = chooser.get();
      isOpen = true;
    }
    if (columns.isEmpty()) {
      throw Positions.error(SqlState.UNDEFINED_COLUMN, "COLUMNS matches no column", node);
    }
    return columns.get(current).expression();
  }
}
