package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Collects a join's build side in memory for as long as it fits. After that, it writes all rows to
 * partitions on disk.
 */
final class SpillingBuildSink implements Sink<SpillingBuildSink.State> {
  /** A table copies the collected rows, and adds about this much to each for its index. */
  private static final int INDEX_BYTES = 32;

  private static final int MAX_ROWS = 1 << 30;

  private final BuildInput input;
  private final boolean encoded;
  private final @Nullable JoinPartitions parts;
  private final OperatorContext context;
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean overflowed;

  /**
   * Makes a sink that fills either {@code input} or {@code parts}.
   *
   * @param encoded whether the rows come as the join's stored fields
   * @param parts null if the rows must stay together
   */
  SpillingBuildSink(
      BuildInput input, boolean encoded, @Nullable JoinPartitions parts, OperatorContext context) {
    this.input = input;
    this.encoded = encoded;
    this.parts = parts;
    this.context = context;
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  @Override
  public State newState(Worker worker) {
    return new State();
  }

  @Override
  public void combine(List<State> states) {
    if (overflowed) {
      context.parallel(
          states.size(),
          (worker, index) -> states.get(index).spill(worker::checkCancelled).finish());
    } else {
      input.combine(states.stream().map(state -> state.collector).toList());
    }
  }

  /** One worker's rows. */
  final class State implements BatchConsumer {
    private final MemoryAccount memory = context.memory().child();
    private final BuildInput.Collector collector = input.newCollector(memory);
    private JoinPartitions.@Nullable Writer writer;

    @Override
    public boolean push(Batch batch) {
      Batch fields = encoded ? batch : collector.encode(batch);
      if (overflowed) {
        spill(context::checkCancelled).push(fields);
      } else {
        collector.store().append(fields);
        if (parts != null && !fits(rows.addAndGet(batch.size()))) {
          overflowed = true;
        }
      }
      return true;
    }

    private boolean fits(long rowCount) {
      MemoryAccount all = context.memory();
      return rowCount <= MAX_ROWS && all.claim((2 * all.used()) + (rowCount * INDEX_BYTES));
    }

    /**
     * Returns the writer for this worker's partitions. The first call moves the rows that were
     * collected so far to it.
     */
    private JoinPartitions.Writer spill(Runnable checkCancelled) {
      if (writer == null) {
        writer = Objects.requireNonNull(parts).newWriter();
        BatchStore store = collector.store();
        for (int batch = 0; batch < store.batchCount(); batch++) {
          checkCancelled.run();
          writer.push(store.batch(batch));
        }
        memory.close();
        context.memory().settle();
      }
      return writer;
    }
  }
}
