package dev.tarn.parquet.metadata;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.encoding.ValueFormat;
import java.util.List;

/** A field of a file's schema, with the wrappers of lists and maps resolved. */
public sealed interface Node {
  /** The id of a field that has none. */
  int NO_ID = Integer.MIN_VALUE;

  Place place();

  Type type();

  /**
   * A field's name, id and levels in the schema. The field has a value for each entry of a leaf
   * below it whose repetition level is at most {@code repetition} and whose definition level is at
   * least {@code present}. That value is NULL unless the definition level reaches {@code defined}.
   *
   * @param name the name, made unique among its siblings without regard to letter case
   * @param storedName the name as the file has it
   */
  record Place(String name, String storedName, int id, int repetition, int present, int defined) {}

  /** The first column chunk at or below this field. */
  default Leaf firstLeaf() {
    return switch (this) {
      case Leaf leaf -> leaf;
      case Sequence list -> list.element().firstLeaf();
      case Struct struct -> struct.fields().getFirst().firstLeaf();
      case Variant variant -> variant.storage().firstLeaf();
    };
  }

  /**
   * A field with values of its own.
   *
   * @param column the index of its chunk in each row group
   */
  record Leaf(Place place, Type type, ValueFormat format, int column) implements Node {}

  /** A list, or a map whose element is a struct of the key and the value. */
  record Sequence(Place place, Type type, Node element) implements Node {}

  /** A group of at least one field. The names differ in more than their letter case. */
  record Struct(Place place, StructType type, List<Node> fields) implements Node {
    static Struct of(Place place, List<Node> fields) {
      return new Struct(
          place,
          new StructType(
              fields.stream().map(field -> new Field(field.place().name(), field.type())).toList()),
          fields);
    }

    /** Whether the fields are those in which a VARIANT is stored. */
    public boolean holdsVariant() {
      List<String> names = fields.stream().map(field -> field.place().name()).toList();
      return names.size() > 1
          && type.fields().contains(new Field("metadata", ScalarType.BINARY))
          && List.of("metadata", "value", "typed_value").containsAll(names);
    }
  }

  /** A VARIANT, which is read as JSON. */
  record Variant(Struct storage) implements Node {
    @Override
    public Place place() {
      return storage.place();
    }

    @Override
    public Type type() {
      return ScalarType.JSON;
    }
  }
}
