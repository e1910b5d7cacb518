package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a query's rows on their way to the reader, in the order of their morsels. Workers wait
 * while the reader is behind, so a result of any size takes little memory.
 */
final class ResultQueue {
  /** How many batches the reader may be behind, and how many a worker collects before its turn. */
  private static final int BACKLOG = 4;

  private final List<Type> types;
  private final Crew crew;
  private final int batchSize;
  private final Allocator memory;
  private final Queue<Copy> ready = new ConcurrentLinkedQueue<>();
  private final Queue<Copy> spare = new ConcurrentLinkedQueue<>();
  private @Nullable Copy lent;

  ResultQueue(List<Type> types, Crew crew, int batchSize, Allocator memory) {
    this.types = types;
    this.crew = crew;
    this.batchSize = batchSize;
    this.memory = memory;
  }

  BatchConsumer newWriter(Worker worker) {
    return new Writer(worker);
  }

  boolean isEmpty() {
    return ready.isEmpty();
  }

  boolean isFull() {
    return ready.size() >= BACKLOG;
  }

  /** The next batch, if one is ready. The one before is reused. */
  @Nullable Batch poll() {
    if (lent != null) {
      spare.add(lent);
    }
    crew.update(() -> lent = ready.poll());
    return lent == null ? null : lent.batch();
  }

  private final class Writer implements BatchConsumer {
    private final Worker worker;
    private final ArrayDeque<Copy> pending = new ArrayDeque<>();

    Writer(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean push(Batch batch) {
      if (pending.isEmpty() || pending.getLast().size + batch.size() > batchSize) {
        if (pending.size() == BACKLOG) {
          publish();
        }
        Copy reused = spare.poll();
        pending.add(reused == null ? new Copy() : reused.cleared());
      }
      pending.getLast().append(batch);
      return true;
    }

    @Override
    public void endMorsel() {
      if (!pending.isEmpty()) {
        publish();
      }
    }

    private void publish() {
      worker.awaitTurn();
      crew.await(worker.index(), () -> !isFull() || crew.failure() != null);
      worker.checkCancelled();
      crew.update(() -> ready.addAll(pending));
      pending.clear();
    }
  }

  private final class Copy {
    private final List<ColumnBuilder> columns =
        types.stream().map(type -> new ColumnBuilder(type, memory)).toList();
    private int size;

    Copy cleared() {
      columns.forEach(ColumnBuilder::clear);
      size = 0;
      return this;
    }

    void append(Batch batch) {
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).appendAll(batch.column(i));
      }
      size += batch.size();
    }

    Batch batch() {
      return new Batch(size, columns.stream().map(ColumnBuilder::build).toArray(Column[]::new));
    }
  }
}
