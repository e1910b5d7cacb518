package dev.tarn.api.type;

import java.util.List;

/** An SQL type. Every type admits NULL. {@code toString} gives its name in SQL. */
public sealed interface Type permits ScalarType, DecimalType, ListType, MapType, StructType {
  /** The layout that holds every value of this type. */
  Layout layout();

  /**
   * Whether this is HUGEINT or a decimal of more than 18 digits. Each column of such a type has the
   * layout {@code LONG} if its values are known to fit, and otherwise {@code INT128}.
   */
  default boolean isWide() {
    return false;
  }

  /** The types of a column's children: a list's element, a map's entry or a struct's fields. */
  default List<Type> children() {
    return List.of();
  }

  default boolean isNested() {
    return layout() == Layout.LIST || layout() == Layout.STRUCT;
  }
}
