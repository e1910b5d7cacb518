package dev.tarn.api.catalog;

/**
 * Another system's schemas and tables, which all sessions of an engine share. Any thread may call
 * it.
 */
public interface AttachedCatalog extends AutoCloseable {
  /** The schema of {@code catalog.table}, and of {@code USE catalog}. */
  String defaultSchema();

  /** The catalog as one statement sees it. The view is closed when the statement has ended. */
  CatalogView begin();

  /** Called after DETACH or the engine's end, once every view is closed. */
  @Override
  void close();
}
