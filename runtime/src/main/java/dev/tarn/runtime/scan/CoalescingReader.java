package dev.tarn.runtime.scan;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Combines the tiny batches that a selective filter leaves, because later operators have a fixed
 * cost for each batch.
 */
public final class CoalescingReader implements Scan.Reader {
  /** A batch is tiny if it has fewer rows than the batch size divided by this number. */
  private static final int TINY_SHARE = 64;

  /** Combining stops at this many bytes, in case the values are long. */
  private static final long MAX_BYTES = 16 << 20;

  private final Scan.Reader source;
  private final Allocator scanMemory;
  private final List<Type> types;
  private final int tiny;
  private final int enough;
  private @Nullable Allocator memory;
  private List<ColumnBuilder> builders = List.of();
  private @Nullable Batch waiting;

  /** Wraps a reader whose batches have columns of these types. */
  public CoalescingReader(Scan.Reader source, ScanRequest request, List<Type> types) {
    this.source = source;
    this.types = types;
    scanMemory = request.context().memory();
    tiny = request.filters().isEmpty() ? 0 : request.context().batchSize() / TINY_SHARE;
    enough = (int) Math.min(request.context().batchSize() / 4, request.limit());
  }

  @Override
  public void open(int split) {
    waiting = null;
    source.open(split);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = waiting == null ? source.next() : waiting;
    waiting = null;
    if (batch == null || batch.size() >= tiny) {
      return batch;
    }
    Allocator held = clear();
    int size = 0;
    while (batch != null && batch.size() < tiny) {
      for (int i = 0; i < builders.size(); i++) {
        builders.get(i).appendAll(batch.column(i));
      }
      size += batch.size();
      batch = size < enough && held.used() < MAX_BYTES ? source.next() : null;
    }
    waiting = batch;
    return new Batch(size, builders.stream().map(ColumnBuilder::build).toArray(Column[]::new));
  }

  @Override
  public void releaseMemory() {
    source.releaseMemory();
    if (memory != null) {
      memory.close();
      memory = null;
    }
  }

  private Allocator clear() {
    if (memory == null) {
      Allocator own = scanMemory.child();
      memory = own;
      builders = types.stream().map(type -> new ColumnBuilder(type, own)).toList();
    }
    builders.forEach(ColumnBuilder::clear);
    return memory;
  }
}
