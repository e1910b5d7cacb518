package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Command;
import dev.tarn.api.Progress;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.TestEngine;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A statement that another thread runs to its end. */
final class Running {
  private static final Duration FOR_EVER = Duration.ofMinutes(5);

  final Command command;
  private final FutureTask<Long> outcome;
  private final Thread thread;

  Running(TestEngine tarn, String sql) {
    command = tarn.engine().newSession().prepare(sql);
    outcome = new FutureTask<>(() -> command.execute().finish());
    thread = Thread.ofPlatform().daemon().start(outcome);
  }

  /** Waits for something that is certain to happen. */
  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + FOR_EVER.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Waits until it has come some way, and is still running. */
  Running until(Predicate<Progress> condition) {
    await(() -> outcome.isDone() || command.progress().filter(condition).isPresent());
    assertThat(outcome).isNotDone();
    return this;
  }

  void interrupt() {
    thread.interrupt();
  }

  void assertFails(SqlState state) {
    assertThat(outcome)
        .failsWithin(FOR_EVER)
        .withThrowableThat()
        .havingCause()
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.state()).as(e.getMessage()).isEqualTo(state));
  }

  void cancel() {
    command.cancel();
    assertFails(SqlState.QUERY_CANCELLED);
  }
}
