package dev.tarn.iceberg;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.lake.AddressedFile;
import dev.tarn.lake.Commits;
import dev.tarn.lake.FileFacts;
import dev.tarn.lake.FileStatistics;
import dev.tarn.lake.LakeFile;
import dev.tarn.lake.Lazy;
import dev.tarn.lake.Pruning;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableSnapshot;
import dev.tarn.parquet.DataFile;
import dev.tarn.parquet.TableColumn;
import dev.tarn.storage.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** An Iceberg table at one snapshot, seen through one schema. */
final class IcebergSnapshot implements TableSnapshot {
  /**
   * A table with no more files times columns than this keeps its list of files. A larger one reads,
   * for each scan, the manifests that its filters leave.
   */
  private static final long LARGEST_KEPT = 100_000;

  private static final long BYTES_PER_ENTRY = 1500;
  private static final long BYTES_PER_METRIC = 400;

  private final Manifests manifests;
  private final IcebergSchema schema;
  private final int schemaId;
  private final TableFiles access;
  private final boolean keepsFiles;
  private final List<IcebergFile> kept = new ArrayList<>();
  private final Lazy<FileStatistics> statistics;
  private final double rowCount;

  IcebergSnapshot(Manifests manifests, Schema schema, TableFiles access) {
    this.manifests = manifests;
    schemaId = schema.schemaId();
    this.schema = new IcebergSchema(manifests.table(), schema);
    this.access = access;
    keepsFiles = manifests.fileCount() * schema.columns().size() <= LARGEST_KEPT;
    if (keepsFiles) {
      manifests.plan(
          Expressions.alwaysTrue(), task -> kept.add(new IcebergFile(task, this.schema)));
      kept.sort(IcebergFile.OLDEST_FIRST);
    }
    rowCount =
        keepsFiles
            ? kept.stream().mapToDouble(IcebergFile::liveRowEstimate).sum()
            : (double) manifests.rowCount();
    statistics =
        new Lazy<>(
            () -> new FileStatistics(access, columns(), keepsFiles ? kept : sample(), rowCount));
  }

  private List<IcebergFile> sample() {
    return access
        .folder()
        .reading(
            name(),
            () -> manifests.sample().stream().map(task -> new IcebergFile(task, schema)).toList());
  }

  @Override
  public List<Field> fields() {
    return schema.fields();
  }

  @Override
  public List<TableColumn> columns() {
    return schema.columns();
  }

  @Override
  public @Nullable Origin origin() {
    return manifests.origin(schemaId);
  }

  @Override
  public double rowCount() {
    return rowCount;
  }

  @Override
  public long heapBytes() {
    long files =
        (keepsFiles ? kept.size() : Manifests.SAMPLED * Manifests.SAMPLED)
            + kept.stream().mapToLong(file -> file.task().deletes().size()).sum();
    long entries = files + manifests.count() + metadata().snapshots().size() + columns().size();
    return (BYTES_PER_ENTRY * entries) + (BYTES_PER_METRIC * files * columns().size());
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return statistics.get().of(column);
  }

  @Override
  public double magnitude(int column) {
    return keepsFiles ? statistics.get().magnitude(column) : Double.POSITIVE_INFINITY;
  }

  @Override
  public @Nullable Object defaultValue(int column) {
    return IcebergValues.toTarn(fields().get(column).type(), schema.field(column).writeDefault());
  }

  @Override
  public void requireRowChanges() {
    if (metadata().formatVersion() == 1) {
      throw Commits.refusal(
          name(), "DELETE, UPDATE and MERGE need Iceberg's format version 2, and it has version 1");
    }
  }

  String name() {
    return manifests.table().name();
  }

  TableMetadata metadata() {
    return manifests.table().operations().current();
  }

  IcebergSchema schema() {
    return schema;
  }

  TableFiles access() {
    return access;
  }

  Map<String, IcebergFile> filesByPath() {
    Map<String, IcebergFile> files = new HashMap<>();
    if (keepsFiles) {
      kept.forEach(file -> files.put(file.path(), file));
    } else {
      manifests.plan(
          Expressions.alwaysTrue(),
          task -> files.put(task.file().location(), new IcebergFile(task, schema)));
    }
    return files;
  }

  @Override
  public Scan scan(List<TableColumn> columns, ScanRequest request) {
    ScanContext context = request.context();
    List<IcebergFile> files = prune(new Pruning(request), context);
    DeleteFiles deleteFiles = new DeleteFiles(access, context::count, context::checkCancelled);
    PositionDeletes positions = new PositionDeletes(deleteFiles, context.memory());
    EqualityDeletes equalities =
        new EqualityDeletes(schema, columns, deleteFiles, context.memory());
    List<DataFile> read = new ArrayList<>();
    for (IcebergFile file : files) {
      DeleteFiles.requireParquet(access.folder(), file.task().file());
      FileFacts facts =
          columns.size() > fields().size() ? AddressedFile.of(file, fields().size()) : file;
      read.add(
          new LakeFile(access.folder(), facts, positions.of(file), equalities.of(file.task())));
    }
    return access.scan(equalities.columns(), read, request);
  }

  private List<IcebergFile> prune(Pruning pruning, ScanContext context) {
    PartitionFilter partitions = new PartitionFilter(manifests, schema, pruning.domains());
    List<IcebergFile> files = new ArrayList<>();
    Consumer<IcebergFile> keepIfNeeded =
        file -> {
          if (partitions.admits(file.task()) && pruning.admits(file)) {
            files.add(file);
          }
        };
    if (keepsFiles) {
      kept.forEach(keepIfNeeded);
    } else {
      context.count(
          "manifests skipped",
          manifests.plan(
              partitions.forManifests(),
              task -> keepIfNeeded.accept(new IcebergFile(task, schema))));
      files.sort(IcebergFile.OLDEST_FIRST);
    }
    pruning.countSkipped((keepsFiles ? kept.size() : manifests.fileCount()) - files.size());
    return files;
  }
}
