package dev.tarn.files;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Merges the columns of several files. Columns and struct fields are matched by name, in any letter
 * case. If two files have types with no common type, the first type is kept, and an error occurs
 * only when a value of the other type is read.
 */
final class TypeUnion {
  private final Map<String, Field> columns = new LinkedHashMap<>();
  private boolean hasConflict;
  private boolean addsZone;

  void add(List<Field> more) {
    add(columns, more);
  }

  List<Field> columns() {
    return List.copyOf(columns.values());
  }

  /** Whether two files have types with no common type. */
  boolean hasConflict() {
    return hasConflict;
  }

  /** Whether one file has instants where another has dates or timestamps with no zone. */
  boolean addsZone() {
    return addsZone;
  }

  private void add(Map<String, Field> fields, List<Field> more) {
    for (Field field : more) {
      fields.merge(
          field.name().toLowerCase(Locale.ROOT),
          field,
          (known, _) -> new Field(known.name(), of(known.type(), field.type())));
    }
  }

  private Type of(Type left, Type right) {
    return switch (left) {
      case ListType one when right instanceof ListType other ->
          new ListType(of(one.element(), other.element()));
      case MapType one when right instanceof MapType other ->
          new MapType(of(one.key(), other.key()), of(one.value(), other.value()));
      case StructType one when right instanceof StructType other -> {
        Map<String, Field> fields = new LinkedHashMap<>();
        add(fields, one.fields());
        add(fields, other.fields());
        yield new StructType(List.copyOf(fields.values()));
      }
      default -> {
        Type common = Widening.commonType(left, right);
        hasConflict |= common == null;
        addsZone |= Widening.addsZone(left, right) || Widening.addsZone(right, left);
        yield common == null ? left : common;
      }
    };
  }
}
