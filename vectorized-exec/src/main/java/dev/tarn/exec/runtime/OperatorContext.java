package dev.tarn.exec.runtime;

import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;
import java.util.function.Supplier;

/** What the engine lends to one run of an operator. */
public interface OperatorContext {
  /** Memory that is freed when the operator's {@code run} returns. */
  MemoryAccount memory();

  /** The same context with other {@link #memory()}, for a part of the work that ends earlier. */
  OperatorContext with(MemoryAccount memory);

  /** Memory that is freed when the query ends, for what operators {@linkplain #shared share}. */
  MemoryAccount sharedMemory();

  ExecutionSettings settings();

  /** The most rows that a batch may have. */
  default int batchSize() {
    return settings().batchSize();
  }

  /** The most workers that run at once. */
  int threads();

  /**
   * Hints on this operator's output columns: it may leave out rows that fail one, or ignore them.
   */
  List<RuntimeFilter> filters();

  /** Runs an input into a pipeline, with hints on that input's columns. */
  void run(Operator input, List<RuntimeFilter> filters, Pipeline pipeline);

  /** Runs an input into a sink, with hints on that input's columns, and combines the sink. */
  <S extends BatchConsumer> void drain(Operator input, List<RuntimeFilter> filters, Sink<S> sink);

  /** Pushes a source into a pipeline on all workers. */
  void emit(Source source, Pipeline pipeline);

  /** Runs the tasks numbered from 0 to {@code count} on all workers, and waits for them. */
  void parallel(int count, Task task);

  /** The one object that all operators of this query share under a key, such as a CTE's rows. */
  <T> T shared(Object key, Class<T> type, Supplier<T> create);

  /** Adds to a figure that EXPLAIN ANALYZE shows for this operator. */
  void count(String figure, long amount);

  /** Throws if the query was cancelled or has failed. */
  void checkCancelled();

  /**
   * Does work in the operator's {@code run} that may block, and is interrupted by a cancellation.
   */
  <T> T interruptibly(Supplier<T> work);

  /** Runs a worker's wait for another machine, while other queries have its core. */
  void idle(Runnable wait);

  /** A numbered piece of parallel work. */
  interface Task {
    void run(Worker worker, int index);
  }
}
