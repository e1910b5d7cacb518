package dev.tarn.delta;

import dev.tarn.api.column.Batch;
import dev.tarn.lake.TableFiles;
import dev.tarn.parquet.BatchStream;
import dev.tarn.parquet.TableColumn;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet checkpoints for Delta Kernel, which keeps the batches that it gets.
 *
 * @param table the schema by which statistics that are held only as a struct are given as JSON, or
 *     null while it is not known
 */
record CheckpointReader(StorageFileIo files, TableFiles access, @Nullable DeltaSchema table)
    implements ParquetHandler {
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
      String path, CloseableIterator<FilteredColumnarBatch> batches) {
    throw new UnsupportedOperationException();
  }

  private final class Batches implements CloseableIterator<FileReadResult> {
    private final String path;
    private final StructType schema;
    private final BatchStream stream;
    private @Nullable Batch pending;
    private @Nullable StatisticsReader statistics;
    private long rowsRead;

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
      ObjectVector[] vectors = new ObjectVector[schema.length()];
      Arrays.setAll(vectors, i -> ObjectVector.copyOf(schema.at(i).getDataType(), batch.column(i)));
      int adds = schema.indexOf("add");
      if (adds >= 0 && table != null) {
        vectors[adds] = withStatistics(vectors[adds], table);
      }
      rowsRead += batch.size();
      pending = null;
      return new FileReadResult(
          VoidColumns.hide(KernelInternals.batch(batch.size(), schema, vectors)), path);
    }

    /**
     * Fills in missing JSON statistics from the checkpoint's struct. Most checkpoints have the
     * JSON, so the struct is read only when needed.
     */
    private ObjectVector withStatistics(ObjectVector adds, DeltaSchema columns) {
      int json = ((StructType) adds.type()).indexOf("stats");
      @Nullable Object[] filled = new Object[adds.size()];
      for (int row = 0; row < filled.length; row++) {
        filled[row] = adds.values().apply(row);
        if (json >= 0 && filled[row] instanceof List<?> fields && fields.get(json) == null) {
          if (statistics == null) {
            statistics = new StatisticsReader(access, path, columns);
          }
          List<@Nullable Object> completed = new ArrayList<>(fields);
          completed.set(json, statistics.jsonAt(rowsRead + row));
          filled[row] = completed;
        }
      }
      return new ObjectVector(adds.type(), filled.length, row -> filled[row]);
    }

    @Override
    public void close() {
      try (stream) {
        if (statistics != null) {
          statistics.close();
        }
      }
    }
  }
}
