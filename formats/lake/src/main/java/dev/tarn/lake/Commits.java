package dev.tarn.lake;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Task;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Optimistic commits: of the writers that race for a table's next version, one wins and the others
 * try again.
 */
public final class Commits {
  private static final int ATTEMPTS = 100;
  private static final long LONGEST_WAIT_MILLIS = 1000;

  private Commits() {}

  /** Repeats an attempt, which returns false if it lost the race, until it wins. */
  public static void retry(String table, BooleanSupplier attempt) {
    for (int lost = 1; !attempt.getAsBoolean(); lost++) {
      if (lost == ATTEMPTS) {
        throw conflict(table, "other writers were first " + ATTEMPTS + " times");
      }
      Task.checkCancelled();
      try {
        Thread.sleep(
            ThreadLocalRandom.current().nextLong(Math.min(LONGEST_WAIT_MILLIS, 20L * lost * lost)));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new TarnException(SqlState.QUERY_CANCELLED, "The statement was cancelled", e);
      }
    }
  }

  public static TarnException conflict(String table, String reason) {
    return new TarnException(
        SqlState.WRITE_CONFLICT,
        "The statement conflicts with another change to '%s', and changed nothing: %s"
            .formatted(table, reason));
  }

  /** The error for a table that Tarn would write wrongly. */
  public static TarnException refusal(String table, String reason) {
    return new TarnException(
        SqlState.NOT_SUPPORTED, "Cannot write to '%s': %s".formatted(table, reason));
  }

  /** The error for a table property that Tarn cannot honour. {@code limit} follows "Tarn". */
  public static TarnException refusedProperty(
      String table, String property, String value, String limit) {
    return refusal(table, "its property %s is '%s', and Tarn %s".formatted(property, value, limit));
  }

  /** The error for a column of a new table whose type the format lacks. */
  public static TarnException noSuchType(String format, String column, Type type) {
    return new TarnException(
        SqlState.NOT_SUPPORTED,
        "%s has no type for the %s in the column \"%s\". Cast it to another"
            .formatted(format, type, column));
  }

  /** Tarn's own error inside a library's, if there is one. */
  public static Optional<TarnException> ownCause(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(TarnException.class::isInstance)
        .map(TarnException.class::cast)
        .findFirst();
  }
}
