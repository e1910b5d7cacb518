package dev.tarn.api;

import java.time.Duration;

/**
 * The progress and the resource use of a running statement at one moment.
 *
 * @param fraction an estimate of the share of the work that is done. It never falls, and reaches 1
 *     only at the end.
 * @param rowsRead the rows that tables have delivered, after the filters that they apply
 * @param memoryBytes how much of {@code memory_limit} the statement uses now
 * @param spilledBytes the total that the statement has written to temporary files
 */
public record Progress(
    double fraction,
    long rowsRead,
    long memoryBytes,
    long peakMemoryBytes,
    long spilledBytes,
    Duration elapsed) {}
