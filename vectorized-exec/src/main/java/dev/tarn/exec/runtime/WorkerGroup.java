package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The workers of one query. Worker 0 runs the plan's operators, and the others join it for each
 * parallel step. The first failure stops them all, and interrupts those that are in a task, which
 * may be waiting for a read.
 */
final class WorkerGroup {
  /** How long a worker keeps a core that others wait for. */
  private static final long SLICE_NANOS = 2_000_000;

  private final Scheduler scheduler;
  private final MemoryPool pool;
  private final MemoryAccount memory;
  private final Member[] members;
  private final AtomicReference<@Nullable TarnException> failure = new AtomicReference<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Cores.Party party = new Cores.Party();
  private int steps;
  private volatile boolean usedHelpers;
  private volatile boolean releasingMemory;

  /** What worker 0 must wait for before its next task, after it was suspended. */
  private @Nullable Runnable leaderWait;

  WorkerGroup(Scheduler scheduler, MemoryPool pool, MemoryAccount memory, int size) {
    this.pool = pool;
    this.memory = memory;
    this.scheduler = scheduler;
    members = new Member[size];
    Arrays.setAll(members, Member::new);
  }

  Member member(int worker) {
    return members[worker];
  }

  Stopwatch stopwatch(int worker) {
    return members[worker].stopwatch;
  }

  @Nullable TarnException failure() {
    return failure.get();
  }

  /** Starts worker 0. */
  void start(Runnable work) {
    runOnCore(
        members[0],
        () -> {
          stopwatch(0).setAlone(true);
          work.run();
        });
  }

  /** Starts a worker other than worker 0. */
  void startHelper(Member helper, Runnable work) {
    try {
      runOnCore(
          helper,
          () -> {
            // Each worker takes heap for its own arrays, and the query can do without this one.
            if (memory.hasHeapForWorker(helper.index)) {
              work.run();
            }
          });
    } catch (OutOfMemoryError noThread) {
      fail(noThread);
    }
  }

  /** Whether any worker other than worker 0 has run a task. */
  boolean usedHelpers() {
    return usedHelpers;
  }

  /** Whether the result has stalled and the workers are freeing their buffers. None joins then. */
  boolean isReleasingMemory() {
    return releasingMemory;
  }

  void setReleasingMemory(boolean releasing) {
    releasingMemory = releasing;
  }

  /**
   * Keeps the calling worker from taking another task after its current one. A helper leaves the
   * step, and may be started again later. Worker 0 runs {@code wait} before its next task.
   */
  void suspendAfterTask(Worker worker, Runnable wait) {
    members[worker.index()].suspended = true;
    if (worker.index() == 0) {
      leaderWait = wait;
    }
  }

  void awaitReaderIfSuspended() {
    Runnable wait = leaderWait;
    leaderWait = null;
    if (wait != null) {
      wait.run();
    }
  }

  boolean hasRunningTask() {
    return locked(() -> Arrays.stream(members).anyMatch(member -> member.task != Member.IDLE));
  }

  /** Whether all tasks before the worker's own are done. The caller holds the lock. */
  boolean hasTurn(Worker worker) {
    int task = members[worker.index()].task;
    return Arrays.stream(members).allMatch(other -> other.task >= task);
  }

  private void runOnCore(Member member, Runnable work) {
    scheduler.runOnCore(
        party,
        () -> {
          member.startSlice();
          memory.runAsWorker(work);
        });
  }

  /** Whether a worker has come to the end of a batch since the last call. */
  boolean hasMoved() {
    boolean moved = false;
    for (Member member : members) {
      moved |= member.moved;
      member.moved = false;
    }
    return moved;
  }

  void fail(Throwable cause) {
    update(
        () -> {
          if (failure.compareAndSet(null, TarnException.from(cause))) {
            Arrays.stream(members).forEach(Member::interrupt);
          }
        });
    scheduler.cores.excuse(party);
  }

  void checkCancelled() {
    TarnException cause = failure.get();
    if (cause != null) {
      throw cause;
    }
  }

  /**
   * Runs numbered tasks on up to {@code width} workers, and returns when all of those have stopped.
   */
  void parallel(
      int count, int width, @Nullable OperatorProfile account, OperatorContext.Task task) {
    steps++;
    new ParallelStep(this, new WorkerBudget(pool, memory), count, width, account, task).run();
    checkCancelled();
  }

  /** Does work on worker 0, between steps, that a failure interrupts as it would a task. */
  <T> T interruptibly(Supplier<T> work) {
    Member leader = members[0];
    update(leader::enter);
    try {
      checkCancelled();
      return work.get();
    } finally {
      update(leader::leave);
    }
  }

  /** Runs work under the crew's lock, and wakes nobody. */
  <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** Changes what some thread may be waiting for. */
  void update(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Makes a worker wait, off its core, for a condition that an {@link #update} brings about. */
  void await(int worker, BooleanSupplier condition) {
    lock.lock();
    try {
      if (condition.getAsBoolean()) {
        return;
      }
    } finally {
      lock.unlock();
    }
    pause(worker, () -> awaitUninterruptibly(condition));
  }

  /** Makes a thread outside the crew wait for a condition. */
  void awaitUninterruptibly(BooleanSupplier condition) {
    lock.lock();
    try {
      while (!condition.getAsBoolean()) {
        changed.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Like {@link #awaitUninterruptibly}, but an interrupt ends the wait and cancels the query. */
  void awaitOrCancel(BooleanSupplier condition) {
    lock.lock();
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException(); // A reader that is behind would never wait.
      }
      while (!condition.getAsBoolean()) {
        changed.await();
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      fail(
          new TarnException(
              SqlState.QUERY_CANCELLED, "The query's thread was interrupted", interrupt));
    } finally {
      lock.unlock();
    }
  }

  /** Lends the caller's core during a wait, whose time stays on its operator's account. */
  void idle(Runnable wait) {
    scheduler.cores.release();
    try {
      wait.run();
    } finally {
      scheduler.cores.acquire(party);
    }
  }

  private void pause(int worker, Runnable wait) {
    OperatorProfile account = stopwatch(worker).charge(null);
    idle(wait);
    stopwatch(worker).charge(account);
    members[worker].startSlice();
  }

  /** One worker. The threads that act as it change, but never two do at once. */
  final class Member implements Worker {
    static final int IDLE = Integer.MAX_VALUE;

    private final int index;
    final Stopwatch stopwatch = new Stopwatch();
    private int task = IDLE;
    private @Nullable ParallelStep step;
    private boolean hasBegunBatch;
    private boolean suspended;
    private @Nullable Thread thread;
    private volatile long sliceStart;

    /** Only a hint, so it needs no ordering. */
    private boolean moved = true;

    Member(int index) {
      this.index = index;
    }

    int task() {
      return task;
    }

    boolean isSuspended() {
      return suspended;
    }

    /** The caller holds the lock, as for {@link #endTask}. */
    void beginTask(ParallelStep owner, int number) {
      step = owner;
      task = number;
      hasBegunBatch = false;
      suspended = false;
      if (index > 0) {
        usedHelpers = true;
      }
      enter();
    }

    void endTask() {
      step = null;
      task = IDLE;
      leave();
    }

    void startSlice() {
      sliceStart = System.nanoTime();
    }

    void offerCore() {
      if (scheduler.cores.isWanted() && System.nanoTime() - sliceStart > SLICE_NANOS) {
        pause(index, () -> {});
      }
    }

    /** From here to {@link #leave}, both under the lock, its thread may be interrupted. */
    void enter() {
      thread = Thread.currentThread();
    }

    void leave() {
      thread = null;
      var _ = Thread.interrupted();
    }

    void interrupt() {
      if (thread != null) {
        thread.interrupt();
      }
    }

    @Override
    public int index() {
      return index;
    }

    @Override
    public void checkCancelled() {
      moved = true;
      WorkerGroup.this.checkCancelled();
      // This is called before each batch, so a second call means that one has been processed.
      if (hasBegunBatch && step != null) {
        step.noteProgress(this);
      }
      hasBegunBatch = true;
      offerCore();
    }

    @Override
    public long position() {
      return ((long) steps << 32) | task;
    }

    @Override
    public void awaitTurn() {
      await(index, () -> hasTurn(this));
      checkCancelled();
    }
  }
}
