package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.lake.TableFolder;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Refuses a snapshot whose deletes can no longer be matched to data files. When other engines
 * rewrite a manifest after a partition column was dropped, they write NULL for its values. A delete
 * file that applies to a whole partition would then miss its rows, which would come back.
 *
 * @param restored the metadata as {@link DroppedPartitionColumns} gives it
 * @param schema the table's schema when the snapshot was committed
 */
record ErasedPartitions(TableFolder folder, TableMetadata restored, Schema schema) {
  void check(List<ManifestFile> manifests) {
    Set<Integer> specs =
        manifests.stream()
            .filter(this::mayBeErased)
            .map(ManifestFile::partitionSpecId)
            .collect(Collectors.toSet());
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == ManifestContent.DELETES
          && specs.contains(manifest.partitionSpecId())
          && folder.reading(manifest.path(), () -> hasDeletesForAPartition(manifest))) {
        throw new TarnException(
            SqlState.NOT_SUPPORTED,
            "The table '%s' has deletes for whole partitions of a dropped column, and files whose value of that column may have been lost. Rewrite the files of partition spec %d with another engine"
                .formatted(folder.location(), manifest.partitionSpecId()));
      }
    }
  }

  private boolean mayBeErased(ManifestFile manifest) {
    PartitionSpec spec = restored.spec(manifest.partitionSpecId());
    List<PartitionField> fields = spec == null ? List.of() : spec.fields();
    return IntStream.range(0, fields.size())
        .filter(i -> dependsOnDroppedType(fields.get(i)))
        .anyMatch(i -> manifest.partitions() == null || mayHaveNull(manifest.partitions().get(i)));
  }

  /**
   * For erased values, the library's partition summary has no bounds, yet does not report that it
   * contains NULL.
   */
  private static boolean mayHaveNull(ManifestFile.PartitionFieldSummary values) {
    return values.containsNull() || values.lowerBound() == null;
  }

  /** Other transforms, such as bucket and day, have one type whatever their column's is. */
  private boolean dependsOnDroppedType(PartitionField field) {
    return schema.findField(field.sourceId()) == null
        && (field.transform().isIdentity() || field.transform().toString().startsWith("truncate"));
  }

  private boolean hasDeletesForAPartition(ManifestFile manifest) throws IOException {
    try (ManifestReader<DeleteFile> files =
        ManifestFiles.readDeleteManifest(
            manifest, new StorageFileIo(folder), restored.specsById())) {
      for (DeleteFile file : files) {
        if (!ContentFileUtil.isFileScoped(file)) {
          return true;
        }
      }
      return false;
    }
  }
}
