package dev.tarn.planner.binder.scope;

import dev.tarn.api.SqlState;
import dev.tarn.planner.logical.BoundQuery;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/**
 * A bound query or table. Each column is a different output of the plan.
 *
 * @param quoted the columns that are just a string literal, which a set operation may convert to
 *     any type
 */
public record BoundRelation(Rel plan, List<NamedColumn> columns, Map<Variable, Literal> quoted) {
  public BoundRelation(Rel plan, List<NamedColumn> columns) {
    this(plan, columns, Map.of());
  }

  /** Gives new names to the first columns. */
  public BoundRelation renamed(List<String> names, SqlNode where) {
    if (names.size() > columns.size()) {
      throw Positions.error(
          SqlState.INVALID_COLUMN_REFERENCE,
          "There are %d names for %d columns".formatted(names.size(), columns.size()),
          where);
    }
    List<NamedColumn> renamed = new ArrayList<>(columns);
    for (int i = 0; i < names.size(); i++) {
      renamed.set(i, new NamedColumn(names.get(i), columns.get(i).variable()));
    }
    return new BoundRelation(plan, renamed);
  }

  /** Returns a relation with the same column names, over the given columns of another plan. */
  public BoundRelation over(Rel other, List<Variable> variables) {
    List<NamedColumn> moved = new ArrayList<>();
    for (NamedColumn column : columns) {
      moved.add(column.with(variables.get(moved.size())));
    }
    return new BoundRelation(other, moved);
  }

  /** Returns the variable of each column, in order. */
  public List<Variable> variables() {
    return NamedColumn.variables(columns);
  }

  public BoundQuery toQuery() {
    return new BoundQuery(plan, variables(), Lists.map(columns, NamedColumn::name));
  }
}
