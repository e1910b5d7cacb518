package dev.tarn.remote.split;

import dev.tarn.runtime.JoinableThreadFactory;
import java.time.Duration;

/** A call to a server that may never answer, and that no interrupt ends. */
public final class AbandonableCall {
  /** How long a cancelled statement waits for a server to stop. The request goes on without it. */
  public static final Duration AFTER_CANCEL = Duration.ofMillis(50);

  private AbandonableCall() {}

  /**
   * Does work on a thread of its own, and says whether it ended in time. An interrupt stays set.
   */
  public static boolean run(Duration timeout, Runnable work) {
    JoinableThreadFactory threads = new JoinableThreadFactory("tarn-remote", 0);
    Thread thread = threads.newThread(work);
    thread.start();
    threads.join(timeout);
    return !thread.isAlive();
  }
}
