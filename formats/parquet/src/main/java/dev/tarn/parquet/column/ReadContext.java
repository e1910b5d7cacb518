package dev.tarn.parquet.column;

import dev.tarn.api.memory.Allocator;
import dev.tarn.parquet.metadata.InputFile;

/**
 * What one thread reads one file with.
 *
 * @param memory is closed when the thread leaves the file
 */
public record ReadContext(InputFile file, Allocator memory, Workspace workspace) {}
