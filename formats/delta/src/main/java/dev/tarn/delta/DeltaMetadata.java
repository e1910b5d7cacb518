package dev.tarn.delta;

import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All of a table's state, other than its files, that decides how rows are read and written.
 *
 * @param id differs for a table that was deleted and made anew
 */
record DeltaMetadata(
    String id,
    Protocol protocol,
    StructType schema,
    List<String> partitionColumns,
    Map<String, String> properties) {
  /** The versions and features that a table requires of its readers and writers. */
  record Protocol(
      int minReaderVersion,
      int minWriterVersion,
      Set<String> readerFeatures,
      Set<String> writerFeatures,
      boolean supportsClustering) {}
}
