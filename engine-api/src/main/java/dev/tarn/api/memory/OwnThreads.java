package dev.tarn.api.memory;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** Makes daemon threads, and can wait until all of them are gone. */
public final class OwnThreads implements ThreadFactory {
  private final ThreadFactory factory;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  /** A {@code stackBytes} of zero is the JVM's usual size. */
  public OwnThreads(String name, long stackBytes) {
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

  /** Waits for the threads, which were told to end. An interrupt stays set. */
  public void join(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()
          && !thread.equals(Thread.currentThread())
          && deadline - System.nanoTime() > 0) {
        try {
          thread.join(Duration.ofNanos(deadline - System.nanoTime()));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
