package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.memory.Tenant;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * An engine's worker threads.
 *
 * <p>A worker needs one of a fixed number of cores to run. It offers its core to other queries
 * every few milliseconds, and gives it up while it waits, so a long query or a slow reader holds
 * back no other query.
 */
public final class Scheduler implements AutoCloseable {
  /**
   * Operators call their inputs, so a deep plan needs a deep stack. Only used pages cost memory.
   */
  private static final long STACK_BYTES = 64 << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Cores cores = new Cores();
  private final OwnThreads workers = new OwnThreads("tarn-worker", STACK_BYTES);
  private final ExecutorService threads = Executors.newCachedThreadPool(workers);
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
            startedAt -> Attempt.start(this, plan, settings, pool, profiled, startedAt),
            open::remove);
    open.add(execution);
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

  /** Adds cores for a while. Unlike {@link #withoutCore}, any thread may, and it never waits. */
  Tenant.Pause lendCores(int count) {
    cores.release(count);
    return () -> cores.withdraw(count);
  }

  /**
   * Lends the caller's core if it is a worker. An application's function or table may run a
   * statement, which could otherwise wait for ever for the cores that its callers hold.
   */
  public Tenant.Pause lendCallersCore() {
    return workers.includeCaller() ? lendCores(1) : () -> {};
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
    workers.join(PATIENCE);
  }

  private static final class Cores extends Semaphore {
    private static final long serialVersionUID = 1;

    Cores() {
      super(Runtime.getRuntime().availableProcessors(), true);
    }

    void withdraw(int count) {
      reducePermits(count);
    }
  }
}
