/**
 * The column store: immutable chunks of rows in memory, with light encodings and statistics. {@link
 * ChunkWriter} makes them, and {@link ChunkScan} reads them.
 */
@NullMarked
package dev.tarn.runtime.store;

import org.jspecify.annotations.NullMarked;
