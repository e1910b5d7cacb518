package dev.tarn.api.catalog;

import java.time.ZoneId;

/**
 * Schemas with their tables and views. The engine's tables in memory, its information schema and
 * every attached system are catalogs. Any thread may call it.
 */
public interface Catalog extends AutoCloseable {
  /** The schema of {@code catalog.table}, and of {@code USE catalog}. */
  String defaultSchema();

  /**
   * Begins a transaction, through which all reading and changing is done.
   *
   * @param zone the session's time zone, for a catalog that computes values that depend on it
   */
  CatalogTransaction begin(ZoneId zone);

  /** Called after DETACH or the engine's end, once every transaction is closed. */
  @Override
  void close();
}
