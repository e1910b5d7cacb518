package dev.tarn.parquet.write;

import dev.tarn.storage.Entry;
import java.util.List;

/**
 * A finished file.
 *
 * @param groupOffsets where each row group starts
 * @param leaves in the order of the schema
 */
public record WrittenFile(
    Entry file, long rows, List<Long> groupOffsets, List<LeafMetrics> leaves) {}
