package dev.tarn.api.memory;

import java.time.Duration;

/**
 * Calls to the system that take long and cannot be interrupted, such as clearing a gigabyte. They
 * get threads of their own, so that a query which is cancelled need not wait for them.
 */
final class Chores {
  /** The system clears or frees this much in about ten milliseconds. */
  static final long LEAST_BYTES = 16 << 20;

  static final Duration PATIENCE = Duration.ofMinutes(1);

  private final OwnThreads threads = new OwnThreads("tarn-memory", 0);

  /** Does work on so many bytes: a little at once, and much in the background. */
  void start(long bytes, Runnable work) {
    if (bytes < LEAST_BYTES) {
      work.run();
      return;
    }
    try {
      threads.newThread(work).start();
    } catch (OutOfMemoryError noThread) {
      work.run();
    }
  }

  void finish() {
    threads.join(PATIENCE);
  }
}
