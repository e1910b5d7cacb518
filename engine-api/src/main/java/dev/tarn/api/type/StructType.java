package dev.tarn.api.type;

import java.util.List;
import java.util.stream.Collectors;

/** A value with named fields. */
public record StructType(List<Field> fields) implements Type {
  public StructType {
    fields = List.copyOf(fields);
  }

  @Override
  public Layout layout() {
    return Layout.STRUCT;
  }

  @Override
  public List<Type> children() {
    return Field.types(fields);
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + " " + field.type())
        .collect(Collectors.joining(", ", "STRUCT(", ")"));
  }
}
