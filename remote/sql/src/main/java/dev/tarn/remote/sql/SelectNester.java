package dev.tarn.remote.sql;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** Puts one SELECT inside another, and gives their tables and columns names that never clash. */
final class SelectNester {
  private static final int MAX_NAME_LENGTH = 20;

  private final Dialect dialect;
  private final Map<Variable, String> names = new HashMap<>();
  private int aliases;

  SelectNester(Dialect dialect) {
    this.dialect = dialect;
  }

  String alias(String prefix) {
    return prefix + ++aliases;
  }

  /**
   * Makes a column alias from the plain letters of the user's name and a number, which keeps it
   * from being a keyword.
   */
  String name(Variable variable) {
    String name = names.get(variable);
    if (name == null) {
      String letters =
          variable
              .name()
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^a-z]+", "_")
              .replaceAll("^_|_$", "");
      name =
          (letters.isEmpty()
                  ? "c"
                  : letters.substring(0, Math.min(letters.length(), MAX_NAME_LENGTH)))
              + "_"
              + names.size();
      names.put(variable, name);
    }
    return name;
  }

  /**
   * Selects variables from a table or subquery, whose columns are named after the corresponding
   * {@code namedAfter}.
   */
  Select from(String table, List<Variable> variables, List<Variable> namedAfter) {
    String alias = alias("t");
    Select select = new Select(table + " " + alias);
    for (int i = 0; i < variables.size(); i++) {
      select.columns.put(variables.get(i), alias + "." + name(namedAfter.get(i)));
    }
    return select;
  }

  /** The same rows in the same order, with the needed variables as columns of a subquery. */
  Select wrap(Select inner, Set<Variable> needed) {
    List<Variable> sorted = OrderKey.variables(inner.order);
    List<Variable> kept =
        Lists.filter(
            inner.columns.keySet(), each -> needed.contains(each) || sorted.contains(each));
    Select outer = from("(" + text(inner, kept, kept, false) + ")", kept, kept);
    outer.order = inner.order;
    outer.reads(inner);
    return outer;
  }

  /**
   * Returns a copy to which conditions and joins can be added, and in which the variables in {@code
   * read} are plain columns.
   */
  Select open(Select select, Set<Variable> needed, Set<Variable> read) {
    return select.finished || Lists.any(read, select.computed::contains)
        ? wrap(select, needed)
        : select.copy();
  }

  /** As {@link #open}, for a node that does not keep the order of its input. */
  Select unordered(Select select, Set<Variable> needed, Set<Variable> read) {
    Select opened = open(select, needed, read);
    opened.order = List.of();
    return opened;
  }

  /**
   * The text of a SELECT without its CTEs, with each column named after a variable of the second
   * list.
   */
  String text(Select select, List<Variable> columns, List<Variable> namedAfter, boolean outermost) {
    StringJoiner list =
        new StringJoiner(", ")
            .setEmptyValue((select.grouping == null ? "1" : "count(*)") + " AS unused");
    for (int i = 0; i < columns.size(); i++) {
      list.add(select.column(columns.get(i)) + " AS " + name(namedAfter.get(i)));
    }
    boolean sorts = !select.order.isEmpty() && (outermost || !select.limit.isEmpty());
    return "SELECT "
        + list
        + " "
        + select.body()
        + Objects.requireNonNullElse(select.grouping, "")
        + (sorts ? " ORDER BY " + new ExpressionWriter(dialect, select).order(select.order) : "")
        + select.limit;
  }
}
