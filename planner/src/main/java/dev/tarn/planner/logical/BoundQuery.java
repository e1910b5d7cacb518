package dev.tarn.planner.logical;

import dev.tarn.api.type.Field;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A query as the binder leaves it.
 *
 * @param columns the result's columns: outputs of the plan, in any order and possibly repeated
 * @param names the name of each column
 */
public record BoundQuery(Rel plan, List<Variable> columns, List<String> names) {
  public List<Field> fields() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Field(names.get(i), columns.get(i).type()))
        .toList();
  }
}
