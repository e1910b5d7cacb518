package dev.tarn.iceberg;

import dev.tarn.api.table.RowOutput;
import dev.tarn.lake.Commits;
import dev.tarn.lake.NewFiles;
import dev.tarn.parquet.TableColumn;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.parquet.write.WriteOptions;
import dev.tarn.runtime.memory.MetadataHeapSize;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The data files of one write, with field ids and metrics. */
final class NewDataFiles {
  private final NewFiles files;
  private final PartitionSpec spec;
  private final DataPaths paths;
  private final List<StoredField> fields;
  private final WriteOptions options;
  private final FileMetrics metrics;
  private final Partitioner partitioner;
  private final Queue<DataFile> written = new ConcurrentLinkedQueue<>();

  NewDataFiles(WriteProperties properties, IcebergSchema schema, NewFiles files) {
    String name = properties.name();
    TableMetadata table = properties.table();
    this.files = files;
    spec = table.spec();
    paths = new DataPaths(table);
    fields = stored(name, table.schema().columns(), schema.columns());
    options = properties.dataFiles();
    metrics =
        new FileMetrics(
            table.schema(),
            MetricsConfig.from(table.properties(), table.schema(), table.sortOrder()));
    partitioner = new Partitioner(name, spec, schema);
  }

  private static List<StoredField> stored(
      String table, List<NestedField> fields, List<TableColumn> columns) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> stored(table, fields.get(i), columns.get(i)))
        .toList();
  }

  private static StoredField stored(String table, NestedField field, TableColumn column) {
    List<StoredField> children =
        switch (field.type().typeId()) {
          case FIXED, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN ->
              throw Commits.refusal(
                  table,
                  "the column \"%s\" has the type %s, which Tarn only reads"
                      .formatted(field.name(), field.type()));
          case STRUCT, LIST, MAP ->
              stored(table, field.type().asNestedType().fields(), column.children());
          default -> List.of();
        };
    return new StoredField(
        field.name(), field.fieldId(), column.type(), field.isRequired(), children);
  }

  Partitioner partitioner() {
    return partitioner;
  }

  RowOutput open(List<@Nullable Object> values) {
    StructLike partition = partitioner.partition(values);
    return files.parquet(
        () -> paths.newPath(spec.partitionToPath(partition), "parquet"),
        fields,
        options,
        UnaryOperator.identity(),
        (path, file) -> {
          Metrics measured = metrics.of(file);
          files.charge(MetadataHeapSize.manifestEntry(measured.columnSizes().size()));
          written.add(
              DataFiles.builder(spec)
                  .withPath(path)
                  .withFormat(FileFormat.PARQUET)
                  .withPartition(partition)
                  .withFileSizeInBytes(file.file().size())
                  .withMetrics(measured)
                  .withSplitOffsets(file.groupOffsets())
                  .build());
        });
  }

  List<DataFile> written() {
    return List.copyOf(written);
  }
}
