package dev.tarn.exec.runtime;

import org.jspecify.annotations.Nullable;

/** Charges one worker's time to the operator whose code it is running. */
final class Stopwatch {
  private @Nullable OperatorProfile current;
  private long since;
  private boolean serial;

  /**
   * Sets whether the time from now on is serial, which means that no other worker can share the
   * work.
   */
  void setSerial(boolean now) {
    OperatorProfile account = charge(null);
    serial = now;
    charge(account);
  }

  /**
   * Charges the time from now on to {@code next}, or to no operator if that is null. Returns the
   * profile that was charged until now.
   */
  @Nullable OperatorProfile charge(@Nullable OperatorProfile next) {
    OperatorProfile previous = current;
    if (previous != next) {
      long now = System.nanoTime();
      if (previous != null) {
        previous.addNanos(now - since, serial);
      }
      current = next;
      since = now;
    }
    return previous;
  }
}
