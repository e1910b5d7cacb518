package dev.tarn.api.catalog;

/** The attached catalogs of one statement, for a table function that takes the name of one. */
public interface Catalogs {
  /** The statement's transaction in a catalog, which must be attached. The engine ends it. */
  CatalogTransaction transaction(String catalog);
}
