package dev.tarn.api.table;

import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;

/** What the engine lends to a scan. */
public interface ScanContext {
  /** Memory that is freed when the scan ends. */
  Allocator memory();

  /** The most rows that a batch may have. */
  int batchSize();

  /** How many readers may run at once. */
  int threads();

  /** Whether the setting of that name lets zstd be decompressed by native code. */
  default boolean nativeZstd() {
    return false;
  }

  /** The session's time zone. */
  default ZoneId zone() {
    return ZoneOffset.UTC;
  }

  /** Adds to a figure that EXPLAIN ANALYZE shows, such as "row groups skipped". */
  void count(String figure, long amount);

  /** Throws if the query was cancelled. Long work that returns no batch calls it now and then. */
  void checkCancelled();

  /** Runs a reader's wait for another machine, while other queries have its core. */
  default void idle(Runnable wait) {
    wait.run();
  }

  /** SQL's CAST, for one thread. A result is valid until the next call. */
  UnaryOperator<Column> cast(Type from, Type to, Allocator memory);
}
