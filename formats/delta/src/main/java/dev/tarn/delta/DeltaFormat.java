package dev.tarn.delta;

import dev.tarn.lake.Commit;
import dev.tarn.lake.LakeCall;
import dev.tarn.lake.LakeFormat;
import dev.tarn.lake.SnapshotCache;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableSnapshot;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.storage.Storage;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Opens Delta tables by their location. */
final class DeltaFormat implements LakeFormat {
  private final Storage storage;
  private final ParquetReader reader;
  private final SnapshotCache snapshots = new SnapshotCache();

  DeltaFormat(Storage storage, ParquetReader reader) {
    this.storage = storage;
    this.reader = reader;
  }

  @Override
  public TableSnapshot open(LakeCall call) {
    DeltaLog log = DeltaLog.list(storage, call.location());
    return snapshots.get(call, log.files(), () -> load(call, log));
  }

  private TableSnapshot load(LakeCall call, DeltaLog log) {
    long version = version(call, log);
    TableFiles access = new TableFiles(log.folder(), reader, call.memory());
    KernelEngine engine = new KernelEngine(access);
    return engine.run(
        () -> {
          Snapshot snapshot =
              TableManager.loadSnapshot(DeltaLog.ROOT).atVersion(version).build(engine);
          DeltaSchema schema = new DeltaSchema(snapshot);
          return new DeltaSnapshot(access, schema, files(engine, snapshot, schema));
        });
  }

  private static long version(LakeCall call, DeltaLog log) {
    Long version = log.newestVersion();
    if (call.version() != null) {
      version = call.versionNumber();
    } else if (call.timestamp() != null) {
      version = log.versionAt(call.timestampMillis());
    }
    if (version == null
        || version > log.newestVersion()
        || (version < log.oldestReadableVersion() && version < log.newestVersion())) {
      throw call.noSuchSnapshot();
    }
    return version;
  }

  private static List<DeltaFile> files(Engine engine, Snapshot snapshot, DeltaSchema schema)
      throws IOException {
    List<DeltaFile> files = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine, true)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.forEachRemaining(
              row ->
                  files.add(
                      DeltaFile.of(
                          new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)),
                          schema)));
        }
      }
    }
    files.sort(Comparator.comparingLong(DeltaFile::modified));
    return files;
  }

  @Override
  public List<Commit> history(LakeCall call) {
    return DeltaLog.list(storage, call.location()).history();
  }
}
