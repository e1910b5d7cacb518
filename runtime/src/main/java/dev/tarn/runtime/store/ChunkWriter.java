package dev.tarn.runtime.store;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.Inlining;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Encodes batches as chunks, for one thread. */
public final class ChunkWriter {
  /** Long values end a chunk early, once they take this much or a share of the memory limit. */
  private static final long MAX_BYTES = 64 << 20;

  private static final int LIMIT_DIVISOR = 16;

  private final List<Type> types;
  private final Allocator scratch;
  private final Supplier<Allocator> chunkMemory;
  private final Consumer<Chunk> output;
  private final long maxBytes;
  private Allocator pending;
  private List<ColumnEncoder> encoders = List.of();
  private int rows;

  /**
   * Makes a writer.
   *
   * @param scratch holds the rows until they are encoded. The caller closes it.
   * @param chunkMemory opens the allocator of each new chunk
   * @param output takes each chunk, and becomes its one user
   */
  public ChunkWriter(
      List<Type> types,
      Allocator scratch,
      Supplier<Allocator> chunkMemory,
      Consumer<Chunk> output) {
    this.types = types;
    this.scratch = scratch;
    this.chunkMemory = chunkMemory;
    this.output = output;
    maxBytes = Math.min(MAX_BYTES, scratch.limit() / LIMIT_DIVISOR);
    pending = scratch.child();
  }

  /** Copies a batch whose columns may be in any encoding. */
  public void append(Batch batch) {
    if (rows + batch.size() > Chunk.MAX_ROWS || pending.used() > maxBytes) {
      flush();
    }
    if (encoders.isEmpty()) {
      encoders = types.stream().map(type -> new ColumnEncoder(type, pending)).toList();
    }
    for (int i = 0; i < encoders.size(); i++) {
      encoders.get(i).append(batch.column(i));
    }
    rows += batch.size();
  }

  /** Makes a chunk of the rows that are in none yet, if there are any. */
  public void flush() {
    if (rows == 0) {
      return;
    }
    Allocator memory = chunkMemory.get();
    List<ChunkColumn> columns = new ArrayList<>();
    try {
      for (ColumnEncoder encoder : encoders) {
        scratch.checkCancelled();
        columns.add(Inlining.apart(() -> ChunkColumn.of(encoder, memory)));
      }
    } catch (RuntimeException | Error failure) {
      memory.close();
      throw failure;
    }
    output.accept(new Chunk(memory, columns, rows));
    rows = 0;
    encoders = List.of();
    pending.close();
    pending = scratch.child();
  }
}
