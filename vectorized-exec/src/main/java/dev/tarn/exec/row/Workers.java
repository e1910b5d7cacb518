package dev.tarn.exec.row;

import dev.tarn.exec.runtime.OperatorContext;

/** The threads for some work: all of a query's, or only the worker that is calling. */
public interface Workers {
  /**
   * The rows in a block of {@link #forBlocks}. It is a multiple of 64, so blocks share no bitmap
   * word.
   */
  int BLOCK_ROWS = 1 << 16;

  int count();

  /** Runs the tasks numbered from 0 to {@code tasks}, and waits for them. */
  void run(int tasks, Task task);

  /** Throws if the query was cancelled. */
  void checkCancelled();

  /** Runs a task for each block of the rows from 0 to {@code rows}. */
  default void forBlocks(int rows, BlockTask task) {
    run(
        Math.ceilDiv(rows, BLOCK_ROWS),
        (worker, block) -> {
          int from = block * BLOCK_ROWS;
          task.run(worker, from, from + Math.min(BLOCK_ROWS, rows - from));
        });
  }

  /** A numbered piece of work, for a worker numbered below {@link #count()}. */
  interface Task {
    void run(int worker, int index);
  }

  /** Work on a range of rows. */
  interface BlockTask {
    void run(int worker, int from, int to);
  }

  /** All workers. Only an operator's {@code run} may use them, outside any other parallel step. */
  static Workers all(OperatorContext context) {
    return new Workers() {
      @Override
      public int count() {
        return context.threads();
      }

      @Override
      public void run(int tasks, Task task) {
        context.parallel(tasks, (worker, index) -> task.run(worker.index(), index));
      }

      @Override
      public void checkCancelled() {
        context.checkCancelled();
      }
    };
  }

  /** The calling thread, as worker 0. */
  static Workers caller(Runnable checkCancelled) {
    return new Workers() {
      @Override
      public int count() {
        return 1;
      }

      @Override
      public void run(int tasks, Task task) {
        for (int index = 0; index < tasks; index++) {
          checkCancelled.run();
          task.run(0, index);
        }
      }

      @Override
      public void checkCancelled() {
        checkCancelled.run();
      }
    };
  }
}
