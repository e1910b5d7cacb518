package dev.tarn.benchmarks.suite;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Measures what spilling costs. Each run is a whole process, whose peak size is its own. */
@CommandLine.Command(
    name = "benchmarks/run spill",
    description = "Times queries on all of lineitem under a memory limit, in ./tarn and on DuckDB.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false)
public final class SpillRace implements Callable<Integer> {

  private static final Duration SAMPLING = Duration.ofMillis(10);

  private record Figures(double seconds, long megabytes, String answer) {
    static final Figures FAILED = new Figures(Double.NaN, 0, "");
  }

  @CommandLine.Mixin private final LargeQueryOptions options = new LargeQueryOptions();

  @Option(names = "--heap", description = "The largest Java heap.")
  private String heap = "256m";

  private final String launcher = System.getProperty("tarn.launcher", "./tarn");

  public static void main(String[] arguments) {
    LargeQueryOptions.runAndExit(new SpillRace(), arguments);
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    String file = options.lineitem().toString();
    var _ = run(launcher, "--version"); // It may have to build first.
    System.out.println("query       ample s  limited s  ratio   peak MB   duckdb s  duckdb MB");
    for (LargeQuery query : options.queries) {
      Figures fitting = runTarn(options.ample, file, query);
      Figures limited = runTarn(options.limit, file, query);
      Figures duckDb =
          run(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx" + heap,
              "--enable-native-access=ALL-UNNAMED",
              "-cp",
              System.getProperty("java.class.path"),
              DuckDbRun.class.getName(),
              options.limit,
              file,
              query.sql);
      if (limited.equals(Figures.FAILED)
          || !limited.answer.equals(fitting.answer)
          || !(duckDb.equals(Figures.FAILED) || duckDb.answer.equals(limited.answer))) {
        System.err.println(query + ": the answers differ: " + List.of(fitting, limited, duckDb));
        return 1;
      }
      System.out.printf(
          Locale.ROOT,
          "%-8s %10.2f %10.2f %6.2f %9d %10.2f %10d%n",
          query.label(),
          fitting.seconds,
          limited.seconds,
          limited.seconds / fitting.seconds,
          limited.megabytes,
          duckDb.seconds,
          duckDb.megabytes);
    }
    return 0;
  }

  private Figures runTarn(String limit, String file, LargeQuery query)
      throws IOException, InterruptedException {
    return run(
        launcher, file, "--format", "csv", "--set", "memory_limit=" + limit, "-c", query.sql);
  }

  private Figures run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("JAVA_OPTS", "-Xmx" + heap);
    long start = System.nanoTime();
    Process process = builder.start();
    long peak = 0;
    while (!process.waitFor(SAMPLING)) {
      peak = Math.max(peak, peakMegabytes(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return process.exitValue() == 0
        ? new Figures(
            seconds, peak, process.inputReader(StandardCharsets.UTF_8).lines().toList().getLast())
        : Figures.FAILED;
  }

  /** The most that a process has had resident so far. Only Linux tells, and only while it lives. */
  private static long peakMegabytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000)
          .sum();
    } catch (IOException _) {
      return 0;
    }
  }
}
