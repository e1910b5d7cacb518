package dev.tarn.runtime;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/**
 * Creates daemon threads and remembers them, so that their owner can wait for them when it closes.
 */
public final class JoinableThreadFactory implements ThreadFactory {
  private final ThreadFactory factory;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  /**
   * Names the threads after {@code name}. A {@code stackBytes} of zero means the JVM's default
   * size.
   */
  public JoinableThreadFactory(String name, long stackBytes) {
    factory =
        Thread.ofPlatform()
            .name(name + "-", 1)
            .daemon()
            .stackSize(stackBytes)
            .inheritInheritableThreadLocals(false)
            .factory();
  }

  @Override
  public Thread newThread(Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = factory.newThread(work);
    threads.add(thread);
    return thread;
  }

  /**
   * Waits until the threads have ended, or the time-out has passed. The caller must have told them
   * to stop. An interrupt does not end the wait, and the flag is set again afterwards.
   */
  public void join(Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    for (Thread thread : threads) {
      if (!thread.equals(Thread.currentThread())) {
        joinUninterruptibly(thread, deadline - System.nanoTime());
      }
    }
  }

  /**
   * Waits until any thread has ended, or the time-out has passed. An interrupt does not end the
   * wait, and the flag is set again afterwards.
   */
  public static void joinUninterruptibly(Thread thread, long timeoutNanos) {
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = timeoutNanos;
        left > 0 && thread.isAlive();
        left = timeoutNanos - (System.nanoTime() - start)) {
      try {
        thread.join(Duration.ofNanos(left));
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
