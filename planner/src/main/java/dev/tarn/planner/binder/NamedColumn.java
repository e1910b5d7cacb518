package dev.tarn.planner.binder;

import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as queries refer to it.
 *
 * @param otherName what PostgreSQL or DuckDB calls a column that has no alias, where that is not
 *     {@code name}; it counts only if no column has it as its name
 */
record NamedColumn(String name, @Nullable String otherName, Variable variable) {
  NamedColumn(String name, Variable variable) {
    this(name, null, variable);
  }

  static List<NamedColumn> of(List<Variable> variables) {
    return Lists.map(variables, variable -> new NamedColumn(variable.name(), variable));
  }

  static List<Variable> variables(List<NamedColumn> columns) {
    return Lists.map(columns, NamedColumn::variable);
  }

  Type type() {
    return variable.type();
  }

  NamedColumn with(Variable other) {
    return new NamedColumn(name, otherName, other);
  }
}
