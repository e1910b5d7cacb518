package dev.tarn.api;

import java.util.Map;

/**
 * Tables, views, worker threads and one memory budget, which any number of sessions share. Any
 * thread may call it. Every failure, here and in all that it hands out, is a {@link TarnException}.
 *
 * {@snippet :
 * try (Engine engine = Engine.open();
 *     ArrowReader reader = engine.newSession().execute("SELECT 42 AS answer").toArrow()) {
 *   while (reader.loadNextBatch()) {
 *     System.out.print(reader.getVectorSchemaRoot().contentToTSVString());
 *   }
 * }
 * }
 */
public interface Engine extends AutoCloseable {
  /** Opens an engine with no tables and the default settings. */
  static Engine open() {
    return builder().open();
  }

  /** Starts to describe an engine that has other settings, or a start-up script. */
  static EngineBuilder builder() {
    return new EngineBuilder();
  }

  /** Opens a session. That is cheap, and it closes with the engine at the latest. */
  Session newSession();

  /**
   * Does what ATTACH does, also in a restricted or locked engine.
   *
   * @param catalog an Iceberg {@code Catalog} or a {@code DataSource}, which the engine does not
   *     close, or the text after ATTACH
   */
  void attach(String name, Object catalog, Map<String, String> options);

  /** Does what CREATE OR REPLACE STORAGE LOCATION does, also in a restricted or locked engine. */
  void addLocation(StorageLocation location);

  /** Closes all sessions, stops the threads and returns the memory. */
  @Override
  void close();
}
