package dev.tarn.api.catalog;

import java.util.List;

/** What a name in a catalog stands for. */
public sealed interface CatalogEntry {
  /** A table that the catalog opens itself. */
  record StoredTable() implements CatalogEntry {}

  /**
   * A name for files that the catalog does not own. Each query opens them by calling {@code
   * function(location)}.
   */
  record ExternalTable(String function, String location) implements CatalogEntry {}

  /**
   * A named query.
   *
   * @param columnNames new names for the query's first columns, often none
   * @param schema the schema in which the query's names are looked up, as {@code catalog.schema}
   */
  record View(String sql, List<String> columnNames, String schema) implements CatalogEntry {}
}
