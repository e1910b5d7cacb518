package dev.tarn.engine.arrow;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import java.io.IOException;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Copies each batch of a result into Arrow's own buffers. Arrow Java reads raw addresses, so it
 * must never get the engine's pooled memory.
 */
public final class ResultReader extends ArrowReader {
  /** Reads the rows of a batch from {@code firstRow} on, and keeps none of its memory. */
  public interface BatchVisitor {
    void read(Batch batch, int firstRow);
  }

  private final Result result;
  private final Predicate<BatchVisitor> source;
  private final boolean ownsAllocator;
  private long bytesRead;
  private boolean freed;

  private ResultReader(
      Result result, Predicate<BatchVisitor> source, @Nullable BufferAllocator allocator) {
    super(allocator == null ? new RootAllocator() : allocator);
    this.result = result;
    this.source = source;
    ownsAllocator = allocator == null;
  }

  /**
   * Creates a reader of a result. This is a static method so that the caller's class can be loaded
   * without loading Arrow.
   *
   * @param source visits the result's next rows, or returns false if there are none
   * @param allocator null for one that closes with the reader
   */
  public static ArrowReader open(
      Result result, Predicate<BatchVisitor> source, @Nullable BufferAllocator allocator) {
    return new ResultReader(result, source, allocator);
  }

  @Override
  protected Schema readSchema() {
    return new Schema(
        result.columns().stream()
            .map(column -> ArrowTypes.field(column.name(), column.type()))
            .toList());
  }

  @Override
  public synchronized boolean loadNextBatch() throws IOException {
    if (freed) {
      throw new TarnException(SqlState.INVALID_CURSOR_STATE, "The result is closed");
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    root.clear();
    try {
      return source.test((batch, firstRow) -> load(root, batch, firstRow));
    } catch (OutOfMemoryException e) {
      throw new TarnException(
          SqlState.OUT_OF_MEMORY, "Arrow's allocator is full: " + e.getMessage(), e);
    }
  }

  private void load(VectorSchemaRoot root, Batch batch, int firstRow) {
    int rows = batch.size() - firstRow;
    for (int i = 0; i < batch.columns().length; i++) {
      FieldVector vector = root.getVector(i);
      vector.setInitialCapacity(rows);
      vector.allocateNew();
      VectorWriter.copy(batch.column(i), firstRow, vector, 0, rows);
    }
    root.setRowCount(rows);
    root.getFieldVectors().forEach(vector -> bytesRead += vector.getBufferSize());
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  /**
   * Closing waits for a batch that is being loaded. Arrow does not check the addresses that it
   * writes to, so freeing them earlier would corrupt memory.
   */
  @Override
  public void close(boolean closeReadSource) throws IOException {
    if (closeReadSource) {
      result.close();
    }
    synchronized (this) {
      freed = true;
      super.close(closeReadSource);
    }
  }

  @Override
  protected void closeReadSource() {
    if (ownsAllocator) {
      allocator.close();
    }
  }
}
