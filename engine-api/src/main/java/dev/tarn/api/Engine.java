package dev.tarn.api;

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

  /** Closes all sessions, stops the threads and returns the memory. */
  @Override
  void close();
}
