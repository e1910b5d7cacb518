package dev.tarn.exec.runtime;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Numbered tasks that a query's workers claim one by one, in ascending order. Worker 0 always takes
 * part. The other workers, called helpers, join as far as the {@link WorkerBudget} allows, and
 * leave when the reader of the result falls behind. The lock of the {@link WorkerGroup} guards the
 * fields that change.
 */
final class ParallelStep {
  private final WorkerGroup group;
  private final WorkerBudget budget;
  private final int taskCount;
  private final int maxWorkers;
  private final @Nullable OperatorProfile profile;
  private final OperatorContext.Task task;

  /** The indexes of the workers that were started for this step and have not left it. */
  private final BitSet joined = new BitSet();

  /**
   * The joined workers that have processed a batch or a task, and so have allocated their buffers.
   */
  private final BitSet measured = new BitSet();

  private volatile boolean hasRoomForHelper;
  private int nextTask;
  private int runningTasks;

  ParallelStep(
      WorkerGroup group,
      WorkerBudget budget,
      int taskCount,
      int maxWorkers,
      @Nullable OperatorProfile profile,
      OperatorContext.Task task) {
    this.group = group;
    this.budget = budget;
    this.taskCount = taskCount;
    this.maxWorkers = Math.min(taskCount, maxWorkers);
    this.profile = profile;
    this.task = task;
  }

  /** Runs the tasks, and returns when no worker is in one any more. Worker 0 calls it. */
  void run() {
    joined.set(0);
    if (maxWorkers > 1) {
      startHelpers(budget.initialWorkers());
    }
    WorkerGroup.Member mainWorker = group.member(0);
    mainWorker.stopwatch.setSerial(maxWorkers <= 1);
    do {
      if (group.locked(this::hasTask)) {
        group.awaitReaderIfSuspended();
      }
    } while (runNextTask(mainWorker));
    mainWorker.stopwatch.setSerial(true);
    group.await(0, () -> runningTasks == 0);
  }

  /** Notes that a worker has processed a batch, and adds helpers if there is memory for them. */
  void noteProgress(WorkerGroup.Member member) {
    if (!hasRoomForHelper || group.isReleasingMemory()) {
      return;
    }
    int workers =
        group.locked(
            () -> {
              measured.set(member.index());
              return hasTask() && measured.equals(joined) ? joined.cardinality() : 0;
            });
    if (workers > 0) {
      startHelpers(budget.affordableWorkers(workers));
    }
  }

  private void startHelpers(long wantedWorkers) {
    for (int index = addHelper(wantedWorkers); index > 0; index = addHelper(wantedWorkers)) {
      WorkerGroup.Member helper = group.member(index);
      group.startHelper(
          helper,
          () -> {
            while (runNextTask(helper)) {
              // The condition does the work.
            }
          });
    }
  }

  /** Returns the index of a new helper, or 0 if the step has as many workers as it should. */
  private int addHelper(long wantedWorkers) {
    return group.locked(
        () -> {
          int index = 0;
          if (joined.cardinality() < Math.min(wantedWorkers, maxWorkers)) {
            index = joined.nextClearBit(0);
            joined.set(index);
          }
          hasRoomForHelper = joined.cardinality() < maxWorkers;
          return index;
        });
  }

  private boolean hasTask() {
    return nextTask < taskCount && group.failure() == null;
  }

  /** Runs one task, if any is left, and returns whether the worker should ask for another. */
  private boolean runNextTask(WorkerGroup.Member member) {
    if (!group.locked(() -> claim(member))) {
      return false;
    }
    OperatorProfile before = member.stopwatch.charge(profile);
    try {
      member.yieldCoreIfDue();
      task.run(member, member.task());
      noteProgress(member);
    } catch (Throwable cause) {
      group.fail(cause);
    }
    member.stopwatch.charge(before);
    boolean leaves = member.index() > 0 && member.isSuspended();
    group.update(
        () -> {
          member.endTask();
          runningTasks--;
          if (leaves) {
            joined.clear(member.index());
            measured.clear(member.index());
            hasRoomForHelper = true;
          }
        });
    return !leaves;
  }

  private boolean claim(WorkerGroup.Member member) {
    if (!hasTask()) {
      return false;
    }
    member.beginTask(this, nextTask++);
    runningTasks++;
    return true;
  }
}
