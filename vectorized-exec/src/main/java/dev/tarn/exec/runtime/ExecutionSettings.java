package dev.tarn.exec.runtime;

import dev.tarn.api.UserFunction;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;

/**
 * The settings of one query.
 *
 * @param batchSize from 1 to {@link dev.tarn.api.column.Batch#MAX_ROWS}
 * @param zone the session's time zone
 * @param start when the statement started, which {@code now()} returns
 * @param functions the application's, by their names in lower case
 */
public record ExecutionSettings(
    int threads,
    int batchSize,
    ZoneId zone,
    Instant start,
    boolean nativeZstd,
    Map<String, UserFunction> functions) {
  /** Settings with only the built-in functions. */
  public ExecutionSettings(int threads, int batchSize, ZoneId zone, Instant start) {
    this(threads, batchSize, zone, start, false, Map.of());
  }
}
