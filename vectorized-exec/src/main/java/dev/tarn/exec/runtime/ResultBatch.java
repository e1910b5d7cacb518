package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of some result rows. A worker fills it and the reader takes it. In between, a worker may
 * move it to the {@link ResultSpool}. Only one thread uses it at a time.
 */
final class ResultBatch {
  private final MemoryAccount parent;
  private final ResultSpool spool;
  private MemoryAccount memory;
  private List<ColumnBuilder> builders;
  private @Nullable List<ResultSpool.StoredColumn> stored;
  private int size;

  ResultBatch(List<Type> types, MemoryAccount parent, ResultSpool spool) {
    this.parent = parent;
    this.spool = spool;
    memory = parent.child();
    builders = types.stream().map(type -> new ColumnBuilder(type, memory)).toList();
  }

  int size() {
    return size;
  }

  boolean isSpooled() {
    return stored != null;
  }

  void append(Batch batch) {
    for (int i = 0; i < builders.size(); i++) {
      builders.get(i).appendAll(batch.column(i));
    }
    size += batch.size();
  }

  /**
   * Writes the rows to the spool and frees their memory. Returns false if they could not be
   * written.
   */
  boolean moveToSpool() {
    if (stored == null) {
      stored = spool.tryWrite(build());
    }
    if (stored != null) {
      builders = List.of();
      memory.close();
    }
    return stored != null;
  }

  /** Returns the rows, which are valid until the batch is cleared or freed. */
  Batch read() {
    if (stored == null) {
      return new Batch(size, build().toArray(Column[]::new));
    }
    memory = parent.child();
    return new Batch(size, spool.read(stored, memory).toArray(Column[]::new));
  }

  private List<Column> build() {
    return builders.stream().map(ColumnBuilder::build).toList();
  }

  /** Empties a batch that was not spooled, so that its memory can be filled again. */
  ResultBatch cleared() {
    builders.forEach(ColumnBuilder::clear);
    size = 0;
    return this;
  }

  void free() {
    memory.close();
  }
}
