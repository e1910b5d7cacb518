package dev.tarn.exec.write;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a write with no partitions, in the order of their morsels. A worker makes parts of a
 * large morsel by itself, and waits for its turn only to append them. The rows of small morsels go,
 * in turn, to one part that all share.
 */
final class OrderedRows implements NewRows {
  private static final int FEWEST_OWN_ROWS = 1 << 15;

  private final TableWrite write;
  private final WriteBudget budget;
  private final OperatorContext context;
  private final Object opening = new Object();
  private @Nullable RowOutput output;
  private @Nullable OpenPart shared;

  OrderedRows(TableWrite write, WriteBudget budget, OperatorContext context) {
    this.write = write;
    this.budget = budget;
    this.context = context;
  }

  private RowOutput output() {
    synchronized (opening) {
      if (output == null) {
        output = write.open(List.of());
      }
      return output;
    }
  }

  @Override
  public BatchConsumer newLane(Worker worker) {
    return new Lane(worker);
  }

  private synchronized void share(Batch batch) {
    if (shared == null) {
      shared = new OpenPart(output(), context.memory());
    }
    shared.write(batch);
    if (shared.isFull(budget)) {
      appendShared();
    }
  }

  private synchronized void appendShared() {
    if (shared != null) {
      shared.sealAndAppend();
      shared = null;
    }
  }

  @Override
  public void finish() {
    appendShared();
    if (output != null) {
      output.finish();
    }
  }

  private final class Lane implements BatchConsumer {
    private final Worker worker;
    private final Allocator memory = context.memory().child();
    private final List<OpenPart> sealed = new ArrayList<>();
    private Allocator waitingMemory = memory.child();

    /** Copies of a morsel's first rows, until it is known to be large. */
    private @Nullable BatchStore waiting;

    private @Nullable OpenPart part;
    private long morselRows;

    /** Whether this morsel is large, or is likely to be since the last one was. */
    private boolean isLarge;

    Lane(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean push(Batch batch) {
      morselRows += batch.size();
      if (isLarge) {
        write(batch);
        return true;
      }
      if (waiting == null) {
        waiting = new BatchStore(Field.types(write.columns()), Batch.MAX_ROWS, waitingMemory);
      }
      waiting.append(batch);
      if (morselRows >= FEWEST_OWN_ROWS || waitingMemory.used() > budget.laneBytes() / 2) {
        isLarge = true;
        release(this::write);
      }
      return true;
    }

    private void release(Consumer<Batch> target) {
      if (waiting != null) {
        for (int i = 0; i < waiting.batchCount(); i++) {
          target.accept(waiting.batch(i));
        }
        waiting = null;
        waitingMemory.close();
        waitingMemory = memory.child();
      }
    }

    private void write(Batch batch) {
      if (part == null) {
        part = new OpenPart(output(), memory);
      }
      part.write(batch);
      if (part.isFull(budget)) {
        seal();
      }
      if (memory.used() >= budget.laneBytes()) {
        appendSealed();
      }
    }

    private void seal() {
      if (part != null) {
        part.seal();
        sealed.add(part);
        part = null;
      }
    }

    private void appendSealed() {
      if (!sealed.isEmpty()) {
        worker.awaitTurn();
        appendShared();
        sealed.forEach(OpenPart::append);
        sealed.clear();
      }
    }

    @Override
    public void endMorsel() {
      seal();
      appendSealed();
      if (waiting != null) {
        worker.awaitTurn();
        release(OrderedRows.this::share);
      }
      isLarge = morselRows >= FEWEST_OWN_ROWS;
      morselRows = 0;
    }
  }
}
