package dev.tarn.parquet.column;

import dev.tarn.api.memory.Allocator;
import dev.tarn.parquet.metadata.InputFile;

/**
 * The resources with which one thread reads one file.
 *
 * @param memory is closed when the thread is done with the file
 */
public record ReadContext(InputFile file, Allocator memory, Workspace workspace) {}
