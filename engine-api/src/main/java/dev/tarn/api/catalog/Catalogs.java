package dev.tarn.api.catalog;

/** The attached catalogs of one statement, for a table function that takes the name of one. */
public interface Catalogs {
  /** The statement's view of a catalog, which must be attached. The statement closes it. */
  CatalogView view(String catalog);
}
