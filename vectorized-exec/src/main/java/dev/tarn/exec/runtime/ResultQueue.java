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
  /** How many batches the reader may be behind, and how many a worker collects before its turn. */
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
  private final WorkerGroup crew;
  private final int batchSize;
  private final MemoryAccount queryMemory;
  private final MemoryAccount memory;
  private final ResultSpool spool;

  /** The batches that the reader can take. The crew's lock guards it. */
  private final Queue<ResultBatch> ready = new ArrayDeque<>();

  /** The size of {@link #ready}, for those who do not hold the lock. */
  private volatile int readyCount;

  private final Queue<ResultBatch> spare = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waitingWriters = new AtomicInteger();
  private volatile long maxSpoolBytes;
  private volatile boolean urgent;
  private volatile boolean leaderSuspended;

  /** The batch that the reader has now. */
  private @Nullable ResultBatch lent;

  ResultQueue(
      List<Type> types,
      WorkerGroup crew,
      int batchSize,
      MemoryAccount queryMemory,
      SpillSpace spillSpace) {
    this.types = types;
    this.crew = crew;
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
        crew.isReleasingMemory()
            ? forBlockedQuery && !urgent
            : isFull() || waitingWriters.get() > 0;
    if (isNew) {
      crew.update(
          () -> {
            maxSpoolBytes = MAX_SPOOL_FACTOR * queryMemory.used();
            urgent = forBlockedQuery;
            crew.setReleasingMemory(true);
          });
    }
    return isNew;
  }

  /** Whether some worker has yet to spool its rows, and will then free memory. */
  boolean isSpoolingUnderWay() {
    return maySpool() && (!leaderSuspended || mayRunAhead() || crew.hasRunningTask());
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

  /** The next batch, if one is ready. The one before becomes invalid. */
  @Nullable Batch poll() {
    if (lent != null) {
      if (lent.isSpooled() || crew.isReleasingMemory()) {
        lent.free();
      } else {
        spare.add(lent);
      }
    }
    // The monitor keeps a worker from spooling the batch while it leaves the queue.
    synchronized (this) {
      crew.update(
          () -> {
            lent = ready.poll();
            readyCount = ready.size();
            stopSpoolingIfCaughtUp();
          });
    }
    return lent == null ? null : lent.read();
  }

  private void stopSpoolingIfCaughtUp() {
    if (isEmpty()) {
      crew.setReleasingMemory(false);
    }
  }

  private boolean maySpool() {
    return crew.isReleasingMemory() && spool.bytes() < maxSpoolBytes;
  }

  /**
   * Moves the batches that are ready to the spool, and returns false if that refuses one. Only the
   * first few can be in memory, since no batch in memory is added to a full queue.
   */
  private synchronized boolean spoolReadyBatches() {
    List<ResultBatch> first = crew.locked(() -> ready.stream().limit(2 * BACKLOG).toList());
    return first.stream().allMatch(ResultBatch::moveToSpool);
  }

  /** Makes worker 0 wait, between morsels and with its buffers freed, until it should go on. */
  private void awaitReader() {
    waitingWriters.incrementAndGet();
    leaderSuspended = true;
    crew.await(0, () -> !isFull() || mayRunAhead() || crew.failure() != null);
    leaderSuspended = false;
    waitingWriters.decrementAndGet();
    crew.update(this::stopSpoolingIfCaughtUp);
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
      if (crew.isReleasingMemory()) {
        releaseBuffers.run();
        freeSpareBatches();
        crew.suspendAfterTask(worker, ResultQueue.this::awaitReader);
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
        crew.await(worker.index(), () -> mayPublish() || maySpool() || crew.failure() != null);
        waitingWriters.decrementAndGet();
        worker.checkCancelled();
        if (crew.locked(this::mayPublish)) {
          // Spooled batches go first, and may fill the queue again.
          publish(spooled.isEmpty() ? pending : spooled);
        } else if (!spoolPending()) {
          maxSpoolBytes = 0; // The worker keeps its rows in memory, and waits for the reader.
        }
      }
    }

    private boolean mayPublish() {
      return !isFull() && crew.hasTurn(worker);
    }

    private boolean spoolPending() {
      boolean hasTurn = crew.locked(() -> crew.hasTurn(worker));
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
        crew.update(
            () -> {
              ready.addAll(batches);
              readyCount = ready.size();
            });
        batches.clear();
      }
    }
  }
}
