package dev.tarn.api;

import dev.tarn.api.table.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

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

  /**
   * Gives a name to a table of the application's own, in place of any table of that name. The
   * engine copies nothing: each query scans it, and offers it columns, filters and a limit.
   */
  void register(String name, Table table);

  /**
   * Copies records into a table in memory, in place of any table of that name. Its columns are
   * their components, as {@link dev.tarn.api.JavaTypes} describes.
   */
  <R extends Record> void register(String name, Class<R> type, Collection<? extends R> rows);

  /** Copies Arrow vectors into a table in memory. The caller still owns them. */
  void register(String name, VectorSchemaRoot rows);

  /**
   * Copies the remaining batches of a reader into a table in memory. The caller closes the reader.
   */
  void register(String name, ArrowReader rows);

  /** Adds a function for all sessions. No other function may have its name. */
  void register(UserFunction function);

  /** The names of all scalar, aggregate, window and table functions, in order and in lower case. */
  List<String> functionNames();

  /** Does what CREATE OR REPLACE STORAGE LOCATION does, also in a restricted or locked engine. */
  void addLocation(StorageLocation location);

  /** Closes all sessions, stops the threads and returns the memory. */
  @Override
  void close();
}
