package dev.tarn.exec.runtime;

import dev.tarn.api.column.Batch;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.SpillSpace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a query's rows on their way to the reader, in the order of their morsels. Workers wait
 * while the reader is behind, so the memory does not grow with the size of the result.
 *
 * <p>A waiting worker still holds its buffers, and with many workers that adds up. So when other
 * queries need the memory, the queue {@linkplain #startSpooling spools}: each worker writes the
 * rest of its morsel to a temporary file, frees its buffers, and stops. The query goes on when the
 * reader has caught up.
 */
final class ResultQueue {
  /**
   * How many unread batches the queue holds, and how many a worker collects while it waits for
   * earlier morsels to finish.
   */
  private static final int BACKLOG = 4;

  /**
   * A morsel of a join can give any number of rows. Spooling stops when the file is this many times
   * as large as the memory that it is meant to free.
   */
  private static final int MAX_SPOOL_FACTOR = 32;

  /**
   * A sort or an aggregate frees its memory only when it has emitted all of its rows. While another
   * query is blocked, further morsels are spooled until the file is this many times that memory.
   */
  private static final int RUN_AHEAD_FACTOR = 4;

  private final List<Type> types;
  private final WorkerGroup group;
  private final int batchSize;
  private final MemoryAccount queryMemory;
  private final MemoryAccount memory;
  private final ResultSpool spool;

  /** The batches that the reader can take. The lock of the worker group guards it. */
  private final Queue<ResultBatch> ready = new ArrayDeque<>();

  /** The size of {@link #ready}, for those who do not hold the lock. */
  private volatile int readyCount;

  private final Queue<ResultBatch> spare = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waitingWriters = new AtomicInteger();
  private volatile long maxSpoolBytes;
  private volatile boolean urgent;
  private volatile boolean mainWorkerSuspended;

  /** The batch that the reader has now. */
  private @Nullable ResultBatch current;

  ResultQueue(
      List<Type> types,
      WorkerGroup group,
      int batchSize,
      MemoryAccount queryMemory,
      SpillSpace spillSpace) {
    this.types = types;
    this.group = group;
    this.batchSize = batchSize;
    this.queryMemory = queryMemory;
    memory = queryMemory.child("The result");
    spool = new ResultSpool(memory, spillSpace);
  }

  BatchConsumer newWriter(Worker worker) {
    return new Writer(worker);
  }

  boolean isEmpty() {
    return readyCount == 0;
  }

  boolean isFull() {
    return readyCount >= BACKLOG;
  }

  /**
   * Makes the workers spool their rows and free their buffers, if the reader is behind or a worker
   * is waiting here.
   *
   * @param forBlockedQuery whether some query cannot go on until memory is freed
   * @return whether this gave the workers something new to do
   */
  boolean startSpooling(boolean forBlockedQuery) {
    boolean isNew =
        group.isReleasingMemory()
            ? forBlockedQuery && !urgent
            : isFull() || waitingWriters.get() > 0;
    if (isNew) {
      group.update(
          () -> {
            maxSpoolBytes = MAX_SPOOL_FACTOR * queryMemory.used();
            urgent = forBlockedQuery;
            group.setReleasingMemory(true);
          });
    }
    return isNew;
  }

  /** Whether some worker has yet to spool its rows, and will then free memory. */
  boolean isSpoolingUnderWay() {
    return maySpool() && (!mainWorkerSuspended || mayRunAhead() || group.hasRunningTask());
  }

  private boolean mayRunAhead() {
    return urgent && maySpool() && spool.bytes() < RUN_AHEAD_FACTOR * queryMemory.used();
  }

  /** Frees the batches that were kept for reuse. */
  void freeSpareBatches() {
    for (ResultBatch batch = spare.poll(); batch != null; batch = spare.poll()) {
      batch.free();
    }
  }

  /** Returns the next batch, if one is ready. The previous batch becomes invalid. */
  @Nullable Batch poll() {
    if (current != null) {
      if (current.isSpooled() || group.isReleasingMemory()) {
        current.free();
      } else {
        spare.add(current);
      }
    }
    // The monitor keeps a worker from spooling the batch while it leaves the queue.
    synchronized (this) {
      group.update(
          () -> {
            current = ready.poll();
            readyCount = ready.size();
            stopSpoolingIfCaughtUp();
          });
    }
    return current == null ? null : current.read();
  }

  private void stopSpoolingIfCaughtUp() {
    if (isEmpty()) {
      group.setReleasingMemory(false);
    }
  }

  private boolean maySpool() {
    return group.isReleasingMemory() && spool.bytes() < maxSpoolBytes;
  }

  /**
   * Moves the batches that are ready to the spool, and returns false if one could not be written.
   * Only the first few can be in memory, since a batch in memory is never added to a full queue.
   */
  private synchronized boolean spoolReadyBatches() {
    List<ResultBatch> first = group.locked(() -> ready.stream().limit(2 * BACKLOG).toList());
    return first.stream().allMatch(ResultBatch::moveToSpool);
  }

  /** Makes worker 0 wait, between morsels and with its buffers freed, until it should go on. */
  private void awaitReader() {
    waitingWriters.incrementAndGet();
    mainWorkerSuspended = true;
    group.await(0, () -> !isFull() || mayRunAhead() || group.failure() != null);
    mainWorkerSuspended = false;
    waitingWriters.decrementAndGet();
    group.update(this::stopSpoolingIfCaughtUp);
  }

  /** The sink of one worker. */
  final class Writer implements BatchConsumer {
    private final Worker worker;

    /** The batches that are in the spool, and wait for this worker's turn. */
    private final List<ResultBatch> spooled = new ArrayList<>();

    /** The batches in memory, which follow the spooled ones. */
    private final List<ResultBatch> pending = new ArrayList<>();

    private Writer(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean push(Batch batch) {
      if (pending.isEmpty() || pending.getLast().size() + batch.size() > batchSize) {
        if (pending.size() == BACKLOG) {
          flush();
        }
        ResultBatch reused = spare.poll();
        pending.add(reused == null ? new ResultBatch(types, memory, spool) : reused.cleared());
      }
      pending.getLast().append(batch);
      return true;
    }

    /**
     * Hands over the last rows of a morsel.
     *
     * @param releaseBuffers frees what the worker holds in the rest of the pipeline
     */
    void endMorsel(Runnable releaseBuffers) {
      flush();
      if (group.isReleasingMemory()) {
        releaseBuffers.run();
        freeSpareBatches();
        group.suspendAfterTask(worker, ResultQueue.this::awaitReader);
      }
      if (!spooled.isEmpty()) {
        worker.awaitTurn();
        publish(spooled);
      }
    }

    /** Empties {@link #pending}, into the queue or into the spool. */
    private void flush() {
      while (!pending.isEmpty()) {
        waitingWriters.incrementAndGet();
        group.await(worker.index(), () -> mayPublish() || maySpool() || group.failure() != null);
        waitingWriters.decrementAndGet();
        worker.checkCancelled();
        if (group.locked(this::mayPublish)) {
          // Spooled batches go first, and may fill the queue again.
          publish(spooled.isEmpty() ? pending : spooled);
        } else if (!spoolPending()) {
          maxSpoolBytes = 0; // The worker keeps its rows in memory, and waits for the reader.
        }
      }
    }

    private boolean mayPublish() {
      return !isFull() && group.hasTurn(worker);
    }

    private boolean spoolPending() {
      boolean hasTurn = group.locked(() -> group.hasTurn(worker));
      if (hasTurn && !spoolReadyBatches()) {
        return false;
      }
      while (!pending.isEmpty() && pending.getFirst().moveToSpool()) {
        spooled.add(pending.removeFirst());
      }
      if (hasTurn) {
        publish(spooled);
      }
      return pending.isEmpty();
    }

    private void publish(List<ResultBatch> batches) {
      if (!batches.isEmpty()) {
        group.update(
            () -> {
              ready.addAll(batches);
              readyCount = ready.size();
            });
        batches.clear();
      }
    }
  }
}
