package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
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
final class Crew {
  /** How long a worker keeps a core that others wait for. */
  private static final long SLICE_NANOS = 2_000_000;

  private final Scheduler scheduler;
  private final Allocator memory;
  private final Member[] members;
  private final AtomicReference<@Nullable TarnException> failure = new AtomicReference<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Cores.Party party = new Cores.Party();
  private int steps;

  Crew(Scheduler scheduler, Allocator memory, int size) {
    this.memory = memory;
    this.scheduler = scheduler;
    members = new Member[size];
    Arrays.setAll(members, Member::new);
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
    Step step = new Step(count, account, task);
    try {
      for (int i = 1; i < Math.min(count, width); i++) {
        Member helper = members[i];
        runOnCore(
            helper,
            () -> {
              // Each worker takes heap for its own arrays, and the query can do without this one.
              if (memory.hasHeapForWorker(helper.index)) {
                step.work(helper);
              }
            });
      }
    } catch (OutOfMemoryError noThread) {
      fail(noThread);
    }
    stopwatch(0).setAlone(Math.min(count, width) <= 1);
    step.work(members[0]);
    stopwatch(0).setAlone(true);
    await(0, () -> step.running == 0);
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

  /**
   * Tasks that workers claim one by one. A worker that arrives after the last claim does nothing.
   */
  private final class Step {
    private final int count;
    private final @Nullable OperatorProfile account;
    private final OperatorContext.Task task;
    private int next;
    private int running;

    Step(int count, @Nullable OperatorProfile account, OperatorContext.Task task) {
      this.count = count;
      this.account = account;
      this.task = task;
    }

    void work(Member member) {
      while (claim(member)) {
        OperatorProfile before = member.stopwatch.charge(account);
        try {
          member.offerCore();
          task.run(member, member.task);
        } catch (Throwable cause) {
          fail(cause);
        } finally {
          member.stopwatch.charge(before);
          update(
              () -> {
                member.task = Member.IDLE;
                member.leave();
                running--;
              });
        }
      }
    }

    private boolean claim(Member member) {
      lock.lock();
      try {
        if (next == count || failure.get() != null) {
          return false;
        }
        member.task = next++;
        member.enter();
        running++;
        return true;
      } finally {
        lock.unlock();
      }
    }
  }

  private final class Member implements Worker {
    static final int IDLE = Integer.MAX_VALUE;

    private final int index;
    private final Stopwatch stopwatch = new Stopwatch();
    private int task = IDLE;
    private @Nullable Thread thread;
    private volatile long sliceStart;

    /** Only a hint, so it needs no ordering. */
    private boolean moved = true;

    Member(int index) {
      this.index = index;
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
      Crew.this.checkCancelled();
      offerCore();
    }

    @Override
    public long position() {
      return ((long) steps << 32) | task;
    }

    @Override
    public void awaitTurn() {
      await(index, () -> Arrays.stream(members).allMatch(other -> other.task >= task));
      checkCancelled();
    }
  }
}
