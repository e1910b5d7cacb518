package dev.tarn.engine.catalog;

import dev.tarn.api.catalog.CatalogView;

/** A table of an attached catalog, as the catalog spells it. */
public record AttachedName(String catalog, CatalogView view, String schema, String table) {
  @Override
  public String toString() {
    return catalog + "." + schema + "." + table;
  }
}
