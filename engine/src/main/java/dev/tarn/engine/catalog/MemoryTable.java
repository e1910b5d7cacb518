package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Field;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table within the memory budget. Each INSERT adds one chunk, so that it is atomic and a running
 * query does not see it. Small chunks are merged as in a binary counter, which copies a row only a
 * few times and keeps a table of many one-row inserts compact.
 */
public final class MemoryTable implements Relation {
  private final String name;
  private final Set<Integer> required;
  private final List<Field> fields;
  private final MemoryPool pool;
  private final List<Chunk> chunks = new ArrayList<>();
  private boolean dropped;

  public MemoryTable(String name, List<Field> fields, Set<Integer> required, MemoryPool pool) {
    this.name = name;
    this.fields = fields;
    this.required = required;
    this.pool = pool;
  }

  @Override
  public String name() {
    return name;
  }

  public List<Field> fields() {
    return fields;
  }

  /** The indexes of the columns that are NOT NULL. */
  Set<Integer> requiredColumns() {
    return required;
  }

  /** Adds all batches up to the first null, or none if that fails, and counts their rows. */
  long insert(Supplier<@Nullable Batch> batches) {
    Chunk chunk =
        newChunk(
            store -> {
              for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
                checkNulls(batch);
                store.append(batch);
              }
            });
    long rows = chunk.rows().rowCount();
    try {
      add(chunk);
    } finally {
      chunk.release();
    }
    return rows;
  }

  Chunk newChunk(Consumer<BatchStore> filler) {
    return Chunk.of(fields, pool.newAllocator("The table " + name), filler);
  }

  void checkNulls(Batch batch) {
    for (int i : required) {
      Column column = batch.column(i);
      if (column.mayHaveNulls() && IntStream.range(0, batch.size()).anyMatch(column::isNull)) {
        throw new TarnException(
            SqlState.NOT_NULL_VIOLATION,
            "The column \"%s\" of \"%s\" cannot be NULL".formatted(fields.get(i).name(), name));
      }
    }
  }

  private void checkNotDropped() {
    if (dropped) {
      throw new TarnException(
          SqlState.UNDEFINED_TABLE, "The table \"" + name + "\" was dropped during the statement");
    }
  }

  private void checkUnchanged(List<Chunk> read) {
    checkNotDropped();
    if (!chunks.equals(read)) {
      throw new TarnException(
          SqlState.WRITE_CONFLICT,
          "Another statement changed the table \"" + name + "\" while this one ran. Run it again");
    }
  }

  /** Adds rows that a statement has derived from the chunks it read, unless those have changed. */
  synchronized void addIfUnchanged(List<Chunk> read, Chunk chunk) {
    checkUnchanged(read);
    add(chunk);
  }

  /** Puts other chunks in place of those that a statement has read, unless another was faster. */
  synchronized void replace(List<Chunk> read, List<Chunk> replacements) {
    checkUnchanged(read);
    replacements.forEach(Chunk::retain);
    chunks.forEach(Chunk::release);
    chunks.clear();
    chunks.addAll(replacements);
  }

  synchronized void add(Chunk chunk) {
    checkNotDropped();
    if (chunk.rows().rowCount() == 0) {
      return;
    }
    List<Chunk> absorbed = chunks.subList(firstToMergeWith(chunk), chunks.size());
    if (absorbed.isEmpty()) {
      chunk.retain();
      chunks.add(chunk);
      return;
    }
    Chunk merged =
        newChunk(
            store ->
                Stream.concat(absorbed.stream(), Stream.of(chunk))
                    .forEach(part -> part.copyTo(store)));
    absorbed.forEach(Chunk::release);
    absorbed.clear();
    chunks.add(merged);
  }

  private int firstToMergeWith(Chunk chunk) {
    long rows = chunk.rows().rowCount();
    int first = chunks.size();
    while (first > 0
        && rows < Batch.MAX_ROWS
        && chunks.get(first - 1).rows().rowCount() < 2 * rows) {
      first--;
      rows += chunks.get(first).rows().rowCount();
    }
    return first;
  }

  /** The rows as they are now. The caller closes the snapshot. */
  synchronized Snapshot snapshot() {
    chunks.forEach(Chunk::retain);
    return new Snapshot(name, fields, List.copyOf(chunks));
  }

  @Override
  public synchronized void drop() {
    dropped = true;
    chunks.forEach(Chunk::release);
    chunks.clear();
  }
}
