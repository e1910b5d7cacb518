package dev.tarn.delta;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.lake.DeletedPositions;
import dev.tarn.lake.FileStatistics;
import dev.tarn.lake.LakeFile;
import dev.tarn.lake.Pruning;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableFolder;
import dev.tarn.lake.TableSnapshot;
import dev.tarn.parquet.DataFile;
import dev.tarn.parquet.TableColumn;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.util.Arrays;
import java.util.List;

/** A Delta table at one version, with the files that replaying its log has left. */
final class DeltaSnapshot implements TableSnapshot {
  private final TableFiles access;
  private final DeltaSchema schema;
  private final List<DeltaFile> files;
  private final FileStatistics statistics;
  private final double rowCount;

  DeltaSnapshot(TableFiles access, DeltaSchema schema, List<DeltaFile> files) {
    this.access = access;
    this.schema = schema;
    this.files = files;
    rowCount = files.stream().mapToDouble(DeltaFile::liveRowEstimate).sum();
    statistics = new FileStatistics(access, schema.columns(), files, rowCount);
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
  public double rowCount() {
    return rowCount;
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return statistics.of(column);
  }

  @Override
  public Scan scan(List<TableColumn> columns, ScanRequest request) {
    Pruning pruning = new Pruning(request);
    List<DataFile> read =
        files.stream()
            .filter(pruning::admits)
            .<DataFile>map(
                file ->
                    new LakeFile(
                        access.folder(), file, deleted(file, request.context()), List.of()))
            .toList();
    pruning.countSkipped(files.size() - read.size());
    return access.scan(columns, read, request);
  }

  private DeletedPositions deleted(DeltaFile file, ScanContext context) {
    DeletionVectorDescriptor vector = file.deletionVector();
    if (vector == null) {
      return DeletedPositions.NONE;
    }
    return positions -> {
      context.count("deletion vectors read", 1);
      Arrays.stream(load(vector)).forEach(positions);
    };
  }

  private long[] load(DeletionVectorDescriptor vector) {
    KernelEngine engine = new KernelEngine(access);
    return engine.run(
        () -> {
          if (vector.isOnDisk()) {
            TableFolder.checkRange(
                access.folder().file(vector.getAbsolutePath(DeltaLog.ROOT)),
                vector.getOffset().orElse(0),
                vector.getSizeInBytes());
          }
          return DeletionVectorUtils.loadNewDvAndBitmap(engine, DeltaLog.ROOT, vector)._2.toArray();
        });
  }
}
