package dev.tarn.exec.runtime;

import java.time.Instant;
import java.time.ZoneId;

/**
 * The settings of one query.
 *
 * @param batchSize from 1 to {@link dev.tarn.api.column.Batch#MAX_ROWS}
 * @param zone the session's time zone
 * @param start when the statement started, which {@code now()} returns
 */
public record ExecutionSettings(
    int threads, int batchSize, ZoneId zone, Instant start, boolean nativeZstd) {
  public ExecutionSettings(int threads, int batchSize, ZoneId zone, Instant start) {
    this(threads, batchSize, zone, start, false);
  }
}
