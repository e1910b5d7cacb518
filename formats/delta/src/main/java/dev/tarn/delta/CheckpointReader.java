package dev.tarn.delta;

import dev.tarn.api.column.Batch;
import dev.tarn.lake.TableFiles;
import dev.tarn.parquet.BatchStream;
import dev.tarn.parquet.TableColumn;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes Parquet checkpoints for Delta Kernel, which keeps the batches that it gets. */
record CheckpointReader(StorageFileIo files, TableFiles access) implements ParquetHandler {
  @Override
  public CloseableIterator<FileReadResult> readParquetFiles(
      CloseableIterator<FileStatus> paths, StructType schema, Optional<Predicate> hint) {
    return paths.flatMap(path -> new Batches(path.getPath(), schema));
  }

  @Override
  public CloseableIterator<DataFileStatus> writeParquetFiles(
      String folder,
      CloseableIterator<FilteredColumnarBatch> batches,
      List<io.delta.kernel.expressions.Column> statistics) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void writeParquetFileAtomically(
      String path, CloseableIterator<FilteredColumnarBatch> batches) throws IOException {
    CheckpointWriter.write(access, path, batches);
  }

  private final class Batches implements CloseableIterator<FileReadResult> {
    private final String path;
    private final StructType schema;
    private final BatchStream stream;
    private @Nullable Batch pending;

    Batches(String path, StructType schema) {
      this.path = path;
      this.schema = schema;
      List<TableColumn> columns =
          schema.fields().stream()
              .map(
                  field ->
                      TableColumn.named(field.getName(), DeltaSchema.type(field.getDataType())))
              .toList();
      files.opening(path);
      stream = access.open(path, columns);
    }

    @Override
    public boolean hasNext() {
      if (pending == null) {
        pending = stream.next();
      }
      return pending != null;
    }

    @Override
    public FileReadResult next() {
      Batch batch = Objects.requireNonNull(hasNext() ? pending : null);
      ColumnVector[] vectors = new ColumnVector[schema.length()];
      Arrays.setAll(vectors, i -> ObjectVector.copyOf(schema.at(i).getDataType(), batch.column(i)));
      pending = null;
      return new FileReadResult(
          VoidColumns.hide(new DefaultColumnarBatch(batch.size(), schema, vectors)), path);
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
