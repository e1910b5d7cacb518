package dev.tarn.benchmarks.suite;

import dev.tarn.api.Command;
import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Measures how soon a query ends after it was cancelled, at even steps of its run. */
@CommandLine.Command(
    name = "benchmarks/run stop",
    description =
        "Cancels queries on all of lineitem, and times how soon their callers get the error.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false)
public final class StopRace implements Callable<Integer> {
  @CommandLine.Mixin private final LargeQueryOptions options = new LargeQueryOptions();

  @Option(names = "--stops", description = "How often each query is cancelled under each limit.")
  private int stops = 10;

  public static void main(String[] arguments) {
    LargeQueryOptions.runAndExit(new StopRace(), arguments);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path file = options.lineitem();
    System.out.println("query     limit   seconds  stops  median ms  worst ms");
    for (LargeQuery query : options.queries) {
      for (String limit : List.of(options.ample, options.limit)) {
        Duration whole = run(query, limit, file, Duration.ZERO).time;
        long[] millis =
            IntStream.range(0, stops)
                .mapToObj(
                    stop ->
                        run(
                            query,
                            limit,
                            file,
                            whole.multipliedBy((2L * stop) + 1).dividedBy(2L * stops)))
                .filter(Outcome::cancelled)
                .mapToLong(outcome -> outcome.time.toMillis())
                .sorted()
                .toArray();
        System.out.printf(
            Locale.ROOT,
            "%-8s %6s %9.1f %6d %10d %9d%n",
            query.label(),
            limit,
            whole.toMillis() / 1e3,
            millis.length,
            millis[millis.length / 2],
            millis[millis.length - 1]);
      }
    }
    return 0;
  }

  /** The time is from the time-out if that came first, and otherwise from the start. */
  private record Outcome(boolean cancelled, Duration time) {}

  /** A new engine has to get all its memory from the system, which is the slower case. */
  private static Outcome run(LargeQuery query, String limit, Path file, Duration timeout) {
    try (Engine engine = Engine.builder().memoryLimit(limit).open();
        Session session = engine.newSession()) {
      session
          .execute("CREATE VIEW lineitem AS FROM read_parquet(" + Sql.literal(file) + ")")
          .finish();
      Command command = session.prepare(query.sql);
      long start = System.nanoTime();
      try {
        command.execute(List.of(), timeout).finish();
        return new Outcome(false, Duration.ofNanos(System.nanoTime() - start));
      } catch (TarnException e) {
        if (e.state() != SqlState.QUERY_CANCELLED) {
          throw e;
        }
        return new Outcome(true, Duration.ofNanos(System.nanoTime() - start).minus(timeout));
      }
    }
  }
}
