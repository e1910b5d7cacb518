package dev.tarn.engine.catalog;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Field;
import dev.tarn.exec.row.BatchStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Rows of a table in memory that never change. They are freed when their last user lets go. */
final class Chunk {
  private final Allocator memory;
  private final BatchStore rows;
  private final AtomicInteger users = new AtomicInteger(1);

  private Chunk(Allocator memory, BatchStore rows) {
    this.memory = memory;
    this.rows = rows;
  }

  /** A chunk that {@code filler} fills, whose one user is the caller. It owns the allocator. */
  static Chunk of(List<Field> columns, Allocator memory, Consumer<BatchStore> filler) {
    try {
      BatchStore rows = new BatchStore(Field.types(columns), Batch.MAX_ROWS, memory);
      filler.accept(rows);
      return new Chunk(memory, rows);
    } catch (RuntimeException | Error failure) {
      memory.close();
      throw failure;
    }
  }

  BatchStore rows() {
    return rows;
  }

  void copyTo(BatchStore target) {
    for (int i = 0; i < rows.batchCount(); i++) {
      target.append(rows.batch(i));
    }
  }

  void retain() {
    users.incrementAndGet();
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      memory.close();
    }
  }
}
