package dev.tarn.engine.catalog;

import dev.tarn.api.catalog.CatalogEntry;
import dev.tarn.api.table.Table;

/** A table or a view in a {@link MemoryCatalog}. */
public sealed interface Relation permits Relation.Defined, Relation.Registered, MemoryTable {
  /** The name, as CREATE spelled it. */
  String name();

  default CatalogEntry entry() {
    return new CatalogEntry.StoredTable();
  }

  /** Frees what the relation holds, once the queries that read it have ended. */
  default void drop() {}

  /** A table that the application implements. */
  record Registered(String name, Table table) implements Relation {}

  /** A view or an external table, which is nothing but its definition. */
  record Defined(String name, CatalogEntry entry) implements Relation {}
}
