package dev.tarn.parquet;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.type.Type;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All rows of one file, for one thread and outside any query. Closing it frees its memory. */
public final class BatchStream implements AutoCloseable {
  private final Allocator memory;
  private final Scan scan;
  private final Scan.Reader reader;
  private int nextSplit;

  /** Takes over {@code memory}, which the scan uses. */
  BatchStream(Scan scan, Allocator memory) {
    this.scan = scan;
    this.memory = memory;
    reader = scan.newReader();
  }

  /** The next batch, which is valid until the next call, or null at the end. */
  public @Nullable Batch next() {
    Batch batch = reader.next();
    while (batch == null && nextSplit < scan.splitCount()) {
      reader.open(nextSplit++);
      batch = reader.next();
    }
    return batch;
  }

  @Override
  public void close() {
    try (memory) {
      scan.close();
    }
  }

  /** The context of a scan that no query runs. It has no casts beyond those that keep the slots. */
  record Context(Allocator memory) implements ScanContext {
    @Override
    public int batchSize() {
      return Batch.MAX_ROWS;
    }

    @Override
    public int threads() {
      return 1;
    }

    @Override
    public void count(String figure, long amount) {}

    @Override
    public void checkCancelled() {}

    @Override
    public UnaryOperator<Column> cast(Type from, Type to, Allocator castMemory) {
      throw TarnException.unsupported("A cast outside a query");
    }
  }
}
