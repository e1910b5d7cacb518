package dev.tarn.api.catalog;

/** The attached catalogs of one statement, for a table function that takes the name of one. */
public interface Catalogs {
  /**
   * Returns the statement's transaction in an attached catalog. The engine commits and closes it.
   */
  CatalogTransaction transaction(String catalog);
}
