package dev.tarn.engine.catalog;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.api.type.Field;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change to a table in memory. A chunk that loses rows is replaced by a copy without them. */
final class MemoryWrite implements TableWrite {
  private final MemoryTable table;
  private final List<Chunk> base;
  private final WriteRequest.Kind kind;
  private final boolean readsTable;
  private final Allocator scratch;
  private final Chunk added;
  private final Map<Integer, Chunk> thinned = new HashMap<>();

  /** Starts from the chunks of a snapshot, which stays open. */
  MemoryWrite(MemoryTable table, List<Chunk> base, WriteRequest request, boolean readsTable) {
    this.readsTable = readsTable;
    this.table = table;
    this.base = base;
    kind = request.kind();
    scratch = request.memory();
    added = table.newChunk(_ -> {});
  }

  /** The position by which {@link #delete} knows a row of a chunk, whose index is its file. */
  static long position(int batch, int row) {
    return (long) batch * Batch.MAX_ROWS + row;
  }

  @Override
  public List<Field> columns() {
    return table.fields();
  }

  @Override
  public RowOutput open(List<@Nullable Object> partition) {
    return memory ->
        new RowOutput.Part() {
          private final BatchStore rows =
              new BatchStore(Field.types(columns()), Batch.MAX_ROWS, memory);

          @Override
          public void write(Batch batch) {
            table.checkNulls(batch);
            rows.append(batch);
          }

          @Override
          public void append() {
            for (int i = 0; i < rows.batchCount(); i++) {
              added.rows().append(rows.batch(i));
            }
          }
        };
  }

  @Override
  public void delete(String file, PrimitiveIterator.OfLong positions) {
    int index = Integer.parseInt(file);
    thinned.put(
        index, table.newChunk(target -> copyWithout(base.get(index).rows(), positions, target)));
  }

  private void copyWithout(BatchStore source, PrimitiveIterator.OfLong deleted, BatchStore target) {
    try (Allocator memory = scratch.child()) {
      ColumnBuffer[] buffers = ColumnBuffer.array(memory, columns().size());
      int[] kept = new int[Batch.MAX_ROWS];
      long next = deleted.nextLong();
      for (int index = 0; index < source.batchCount(); index++) {
        Batch batch = source.batch(index);
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
          if (position(index, row) != next) {
            kept[count++] = row;
          } else if (deleted.hasNext()) {
            next = deleted.nextLong();
          }
        }
        Column[] columns = new Column[buffers.length];
        for (int i = 0; i < columns.length; i++) {
          columns[i] = buffers[i].gather(batch.column(i), kept, count);
        }
        if (count > 0) {
          target.append(new Batch(count, columns));
        }
      }
    }
  }

  @Override
  public void commit() {
    if (kind == WriteRequest.Kind.APPEND && readsTable && added.rows().rowCount() > 0) {
      table.addIfUnchanged(base, added);
    } else if (kind == WriteRequest.Kind.APPEND) {
      table.add(added);
    } else {
      Stream<Chunk> kept =
          kind == WriteRequest.Kind.OVERWRITE
              ? Stream.empty()
              : IntStream.range(0, base.size()).mapToObj(i -> thinned.getOrDefault(i, base.get(i)));
      table.replace(
          base,
          Stream.concat(kept, Stream.of(added))
              .filter(chunk -> chunk.rows().rowCount() > 0)
              .toList());
    }
  }

  @Override
  public void close() {
    added.release();
    thinned.values().forEach(Chunk::release);
  }
}
