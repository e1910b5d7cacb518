package dev.tarn.api;

import java.time.Duration;

/**
 * The figures of a running statement at one moment.
 *
 * @param fraction an estimate of the work that is done, which only rises, and is 1 only at the end
 * @param rowsRead the rows that tables have delivered, after the filters that they apply
 * @param memoryBytes its part of {@code memory_limit} now
 * @param spilledBytes all that it has written to temporary files
 */
public record Progress(
    double fraction,
    long rowsRead,
    long memoryBytes,
    long peakMemoryBytes,
    long spilledBytes,
    Duration elapsed) {}
