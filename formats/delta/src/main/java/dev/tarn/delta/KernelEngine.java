package dev.tarn.delta;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.delta.KernelActions.AddAction;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableFolder;
import dev.tarn.runtime.memory.HeapSize;
import dev.tarn.storage.ListCharge;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultExpressionHandler;
import io.delta.kernel.defaults.engine.DefaultFileSystemClient;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one call into Delta Kernel on Tarn's storage and Parquet reader. */
final class KernelEngine implements Engine {

  private final TableFolder folder;
  private final StorageFileIo files;
  private final TableFiles access;
  private @Nullable DeltaSchema schema;
  private @Nullable ListCharge tombstones;

  KernelEngine(TableFiles access) {
    folder = access.folder();
    files = new StorageFileIo(folder);
    this.access = access;
  }

  /** Calls Kernel, and reports a failure as an error in the file that Kernel was reading. */
  <T> T run(Callable<T> kernel) {
    return folder.reading(
        files::lastOpened,
        () -> {
          try (ListCharge charge = new ListCharge(folder.storage().pool(), folder.location())) {
            tombstones = charge;
            return kernel.call();
          } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
            throw new TarnException(
                SqlState.NOT_SUPPORTED,
                "Cannot read '%s': %s"
                    .formatted(
                        folder.resolve(DeltaLog.ROOT),
                        folder.unaliased(String.valueOf(e.getMessage()))),
                e);
          } finally {
            files.stopReadingAhead();
            tombstones = null;
          }
        });
  }

  Snapshot load(long version) {
    return run(() -> TableManager.loadSnapshot(DeltaLog.ROOT).atVersion(version).build(this));
  }

  /** Makes a call that reads the add actions of a table with this schema. */
  <T> T replay(DeltaSchema table, Callable<T> kernel) {
    schema = table;
    return run(kernel);
  }

  /** Replays the log. */
  void forEachFile(Snapshot snapshot, DeltaSchema table, Consumer<AddAction> action) {
    replay(
        table,
        () -> {
          try (CloseableIterator<AddAction> added = KernelActions.liveFiles(snapshot, this)) {
            added.forEachRemaining(action);
          }
          return snapshot;
        });
  }

  @Override
  public ExpressionHandler getExpressionHandler() {
    return new DefaultExpressionHandler();
  }

  @Override
  public JsonHandler getJsonHandler() {
    return new DefaultJsonHandler(files) {
      @Override
      public CloseableIterator<ColumnarBatch> readJsonFiles(
          CloseableIterator<FileStatus> paths,
          StructType schema,
          Optional<io.delta.kernel.expressions.Predicate> hint)
          throws IOException {
        return super.readJsonFiles(files.readAhead(paths), schema, hint)
            .map(actions -> VoidColumns.hide(chargeTombstones(actions)));
      }
    };
  }

  /** Until a replay ends, Kernel remembers each file that a commit after the checkpoint removed. */
  private ColumnarBatch chargeTombstones(ColumnarBatch actions) {
    int column = actions.getSchema().indexOf("remove");
    ListCharge charge = tombstones;
    if (column >= 0 && charge != null) {
      ColumnVector removes = actions.getColumnVector(column);
      ColumnVector paths = removes.getChild(((StructType) removes.getDataType()).indexOf("path"));
      charge.add(
          IntStream.range(0, actions.getSize())
              .filter(row -> !removes.isNullAt(row) && !paths.isNullAt(row))
              .mapToLong(row -> HeapSize.mapEntry(paths.getString(row).length()))
              .sum());
    }
    return actions;
  }

  @Override
  public FileSystemClient getFileSystemClient() {
    return new DefaultFileSystemClient(files);
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new CheckpointReader(files, access, schema);
  }
}
