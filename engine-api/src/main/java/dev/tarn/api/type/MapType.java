package dev.tarn.api.type;

import java.util.List;

/** A map, held as a list of {@link #entry()} structs. */
public record MapType(Type key, Type value) implements Type {
  public StructType entry() {
    return new StructType(List.of(new Field("key", key), new Field("value", value)));
  }

  @Override
  public Layout layout() {
    return Layout.LIST;
  }

  @Override
  public List<Type> children() {
    return List.of(entry());
  }

  @Override
  public String toString() {
    return "MAP(" + key + ", " + value + ")";
  }
}
