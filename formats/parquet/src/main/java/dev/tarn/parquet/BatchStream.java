package dev.tarn.parquet;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Scan;
import org.jspecify.annotations.Nullable;

/** Reads all rows of one file, on one thread and outside any query. Closing it frees its memory. */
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
}
