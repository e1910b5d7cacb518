package dev.tarn.api;

import java.util.Map;
import java.util.ServiceLoader;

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
    return open(Map.of());
  }

  /** Opens an engine whose sessions start with these settings, named and written as in SET. */
  static Engine open(Map<String, String> settings) {
    return ServiceLoader.load(Provider.class, Engine.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new TarnException(
                    SqlState.NOT_SUPPORTED, "An engine needs dev.tarn:tarn on the class path"))
        .open(settings);
  }

  Session newSession();

  /** Closes all sessions, stops the threads and returns the memory. */
  @Override
  void close();

  /** How this module finds the implementation. Applications do not use it. */
  interface Provider {
    Engine open(Map<String, String> settings);
  }
}
