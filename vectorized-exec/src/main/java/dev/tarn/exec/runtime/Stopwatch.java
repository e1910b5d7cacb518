package dev.tarn.exec.runtime;

import org.jspecify.annotations.Nullable;

/** Charges one worker's time to the operator whose code it is running. */
final class Stopwatch {
  private @Nullable OperatorProfile current;
  private long since;
  private boolean alone;

  /** Says whether, from now on, no other worker can help with what this one does. */
  void setAlone(boolean now) {
    OperatorProfile account = charge(null);
    alone = now;
    charge(account);
  }

  /**
   * Charges the time from now on to {@code next}, or to no one, and returns who was charged until
   * now.
   */
  @Nullable OperatorProfile charge(@Nullable OperatorProfile next) {
    OperatorProfile previous = current;
    if (previous != next) {
      long now = System.nanoTime();
      if (previous != null) {
        previous.addNanos(now - since, alone);
      }
      current = next;
      since = now;
    }
    return previous;
  }
}
