package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.MemoryPool;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * An engine's worker threads.
 *
 * <p>A worker needs one of a fixed number of cores to run. It offers its core to other queries
 * after each morsel, and gives it up while it waits, so a long query or a slow reader holds back no
 * other query.
 */
public final class Scheduler implements AutoCloseable {
  /**
   * Operators call their inputs, so a deep plan needs a deep stack. Only used pages cost memory.
   */
  private static final long STACK_BYTES = 64 << 20;

  private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors(), true);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("tarn-worker-", 1)
              .daemon()
              .stackSize(STACK_BYTES)
              .inheritInheritableThreadLocals(false)
              .factory());
  private final Set<Execution> open = ConcurrentHashMap.newKeySet();

  /**
   * Starts a plan. The caller closes the result.
   *
   * @param profiled whether to count each operator's rows and time
   */
  public synchronized Execution start(
      Operator plan, ExecutionSettings settings, MemoryPool pool, boolean profiled) {
    if (threads.isShutdown()) {
      throw new TarnException(SqlState.CONNECTION_CLOSED, "The engine is closed");
    }
    Execution execution =
        new Execution(
            new Query(new Crew(this, settings.threads()), settings, pool, profiled),
            plan,
            open::remove);
    open.add(execution);
    try {
      runOnCore(execution::run);
    } catch (OutOfMemoryError noThread) {
      open.remove(execution);
      throw TarnException.from(noThread);
    }
    return execution;
  }

  void runOnCore(Runnable work) {
    threads.execute(
        () -> {
          cores.acquireUninterruptibly();
          try {
            work.run();
          } finally {
            cores.release();
          }
        });
  }

  /** Lets other workers have the caller's core during a wait. */
  void withoutCore(Runnable wait) {
    cores.release();
    try {
      wait.run();
    } finally {
      cores.acquireUninterruptibly();
    }
  }

  boolean isCoreWanted() {
    return cores.hasQueuedThreads();
  }

  /** Cancels and closes all queries, and ends the threads. */
  @Override
  public synchronized void close() {
    open.forEach(Execution::cancel);
    open.forEach(Execution::close);
    threads.close();
  }
}
