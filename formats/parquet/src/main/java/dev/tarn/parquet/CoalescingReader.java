package dev.tarn.parquet;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins the tiny batches that a selective filter leaves, so that later operators do not pay for
 * each.
 */
final class CoalescingReader implements Scan.Reader {
  /** A batch is tiny with less than this share of the rows that it could have. */
  private static final int TINY_SHARE = 64;

  private final Scan.Reader source;
  private final ScanPlan plan;
  private final int tiny;
  private final int enough;
  private @Nullable Allocator memory;
  private List<ColumnBuilder> builders = List.of();
  private @Nullable Batch waiting;

  CoalescingReader(Scan.Reader source, ScanPlan plan) {
    this.source = source;
    this.plan = plan;
    tiny = plan.request().filters().isEmpty() ? 0 : plan.context().batchSize() / TINY_SHARE;
    enough = (int) Math.min(plan.context().batchSize() / 4, plan.request().limit());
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
      batch = size < enough && held.used() < FileReader.BATCH_BYTES ? source.next() : null;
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
      Allocator own = plan.context().memory().child();
      memory = own;
      builders =
          plan.request().columns().stream()
              .map(column -> new ColumnBuilder(plan.columns().get(column).type(), own))
              .toList();
    }
    builders.forEach(ColumnBuilder::clear);
    return memory;
  }
}
