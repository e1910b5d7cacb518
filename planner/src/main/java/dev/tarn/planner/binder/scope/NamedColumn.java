package dev.tarn.planner.binder.scope;

import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as queries refer to it.
 *
 * @param otherName a second name that PostgreSQL or DuckDB gives to a column without an alias. It
 *     is used only if no column has it as its {@code name}.
 */
public record NamedColumn(String name, @Nullable String otherName, Variable variable) {
  public NamedColumn(String name, Variable variable) {
    this(name, null, variable);
  }

  public static List<NamedColumn> of(List<Variable> variables) {
    return Lists.map(variables, variable -> new NamedColumn(variable.name(), variable));
  }

  public static List<Variable> variables(List<NamedColumn> columns) {
    return Lists.map(columns, NamedColumn::variable);
  }

  public Type type() {
    return variable.type();
  }

  NamedColumn with(Variable other) {
    return new NamedColumn(name, otherName, other);
  }
}
