package dev.tarn.parquet.write;

import dev.tarn.api.type.Type;
import dev.tarn.parquet.TableColumn;
import java.util.List;

/**
 * Describes a column to be written, or a field inside one.
 *
 * @param id its field id, or {@link TableColumn#NO_ID}
 * @param required whether NULL is an error. A map's key is always required.
 * @param children a struct's fields, a list's element, or a map's key and value
 */
public record StoredField(
    String name, int id, Type type, boolean required, List<StoredField> children) {
  /** An optional field with no ids. */
  public static StoredField of(String name, Type type) {
    return of(TableColumn.named(name, type));
  }

  /** An optional field with the names and ids by which a column is read. */
  public static StoredField of(TableColumn column) {
    return new StoredField(
        column.name(),
        column.id(),
        column.type(),
        false,
        column.children().stream().map(StoredField::of).toList());
  }

  StoredField renamed(String other, boolean nowRequired) {
    return new StoredField(other, id, type, nowRequired, children);
  }
}
