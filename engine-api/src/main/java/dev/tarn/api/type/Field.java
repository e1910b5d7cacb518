package dev.tarn.api.type;

import java.util.List;

/** A column of a table or a result, or a field of a struct. */
public record Field(String name, Type type) {
  public static List<Type> types(List<Field> fields) {
    return fields.stream().map(Field::type).toList();
  }
}
