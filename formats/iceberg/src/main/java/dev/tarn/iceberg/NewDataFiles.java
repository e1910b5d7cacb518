package dev.tarn.iceberg;

import dev.tarn.api.table.RowOutput;
import dev.tarn.compression.Codec;
import dev.tarn.lake.Commits;
import dev.tarn.lake.NewFiles;
import dev.tarn.parquet.TableColumn;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.parquet.write.WriteOptions;
import java.util.List;
import java.util.Locale;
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
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The data files of one write, with field ids and metrics. */
final class NewDataFiles {
  private final NewFiles files;
  private final PartitionSpec spec;
  private final String folder;
  private final List<StoredField> fields;
  private final WriteOptions options;
  private final FileMetrics metrics;
  private final Partitioner partitioner;
  private final Queue<DataFile> written = new ConcurrentLinkedQueue<>();

  NewDataFiles(String name, TableMetadata table, IcebergSchema schema, NewFiles files) {
    this.files = files;
    spec = table.spec();
    folder = folder(table);
    fields = stored(name, table.schema().columns(), schema.columns());
    options =
        options(
            table,
            table.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT));
    metrics =
        new FileMetrics(
            table.schema(),
            MetricsConfig.from(table.properties(), table.schema(), table.sortOrder()));
    partitioner = new Partitioner(name, spec, schema);
  }

  static String folder(TableMetadata table) {
    return WriteOperations.folder(table, TableProperties.WRITE_DATA_LOCATION, "data");
  }

  /** A table's codec is a preference, so one that Tarn only reads gives way to zstd. */
  static WriteOptions options(TableMetadata table, long fileBytes) {
    return new WriteOptions(
        switch (table
            .property(TableProperties.PARQUET_COMPRESSION, "zstd")
            .toLowerCase(Locale.ROOT)) {
          case "uncompressed" -> null;
          case "snappy" -> Codec.SNAPPY;
          case "gzip" -> Codec.GZIP;
          default -> Codec.ZSTD;
        },
        fileBytes);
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
        NewFiles.partitionFolder(folder, spec.partitionToPath(partition)),
        fields,
        options,
        UnaryOperator.identity(),
        (path, file) -> {
          Metrics measured = metrics.of(file);
          files.charge(IcebergFile.heapBytes(measured.columnSizes().size()));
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
