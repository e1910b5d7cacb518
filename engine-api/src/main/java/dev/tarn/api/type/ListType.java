package dev.tarn.api.type;

import java.util.List;

/** A list of any length. */
public record ListType(Type element) implements Type {
  @Override
  public Layout layout() {
    return Layout.LIST;
  }

  @Override
  public List<Type> children() {
    return List.of(element);
  }

  @Override
  public String toString() {
    return element + "[]";
  }
}
