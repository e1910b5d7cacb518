package dev.tarn.engine.catalog;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.api.type.Field;
import dev.tarn.runtime.store.Chunk;
import dev.tarn.runtime.store.ChunkWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A change to a table in memory. It touches only the chunks that lose rows. */
final class MemoryWrite implements TableWrite {
  /** A chunk is copied, to free its deleted rows, once it has this many rows for each live one. */
  private static final int ROWS_PER_LIVE_ROW = 4;

  private final MemoryTable table;
  private final List<Chunk> base;
  private final WriteRequest.Kind kind;
  private final boolean readsTable;
  private final Allocator scratch;

  /** All chunks that this write has made, of each of which it is a user until it is closed. */
  private final Queue<Chunk> created = new ConcurrentLinkedQueue<>();

  private final List<Chunk> added = new ArrayList<>();

  /** What takes the place of the chunks that lose rows, by their indexes in the base. */
  private final Map<Integer, List<Chunk>> replacements = new HashMap<>();

  /** Starts from the chunks of a snapshot, which stays open. */
  MemoryWrite(MemoryTable table, List<Chunk> base, WriteRequest request, boolean readsTable) {
    this.table = table;
    this.base = base;
    this.readsTable = readsTable;
    kind = request.kind();
    scratch = request.memory();
  }

  @Override
  public List<Field> columns() {
    return table.fields();
  }

  private ChunkWriter newWriter(Allocator memory, List<Chunk> output) {
    return table.newWriter(
        memory,
        chunk -> {
          created.add(chunk);
          output.add(chunk);
        });
  }

  @Override
  public RowOutput open(List<@Nullable Object> partition) {
    return memory ->
        new RowOutput.Part() {
          private final List<Chunk> chunks = new ArrayList<>();
          private final ChunkWriter writer = newWriter(memory, chunks);

          @Override
          public void write(Batch batch) {
            table.checkNulls(batch);
            writer.append(batch);
          }

          @Override
          public void seal() {
            writer.flush();
          }

          @Override
          public void append() {
            added.addAll(chunks);
          }
        };
  }

  @Override
  public void delete(String file, PrimitiveIterator.OfLong positions) {
    int index = Integer.parseInt(file);
    Chunk remaining = base.get(index).without(positions, table.newAllocator());
    created.add(remaining);
    List<Chunk> replacement = new ArrayList<>();
    if (remaining.liveRows() * ROWS_PER_LIVE_ROW > remaining.storedRows()) {
      replacement.add(remaining);
    } else {
      try (Allocator memory = scratch.child()) {
        ChunkWriter writer = newWriter(memory, replacement);
        remaining.forEachBatch(memory, writer::append);
        writer.flush();
      }
    }
    replacements.put(index, replacement);
  }

  @Override
  public void commit() {
    if (kind == WriteRequest.Kind.APPEND && (!readsTable || added.isEmpty())) {
      table.append(added);
      return;
    }
    List<Chunk> kept = new ArrayList<>();
    for (int i = 0; i < base.size() && kind != WriteRequest.Kind.OVERWRITE; i++) {
      kept.addAll(replacements.getOrDefault(i, List.of(base.get(i))));
    }
    table.replace(base, kept, added);
  }

  @Override
  public void close() {
    created.forEach(Chunk::release);
    created.clear();
  }
}
