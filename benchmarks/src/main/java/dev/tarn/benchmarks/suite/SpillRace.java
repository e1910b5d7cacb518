package dev.tarn.benchmarks.suite;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Measures what spilling costs. Each run has a process of its own, whose peak size is its own. */
@CommandLine.Command(
    name = "benchmarks/run spill",
    description = "Times queries on all of lineitem under a memory limit, on Tarn and on DuckDB.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false)
public final class SpillRace implements Callable<Integer> {
  private static final String ROW = "%-8s %10s %10s %6s %9s %10s %10s%n";

  /** Each needs all rows at once, and sums its result up, so that no time goes to reading that. */
  enum Work {
    SORT(
        """
        SELECT count(*), sum(l_partkey), sum(l_extendedprice), min(l_shipdate) FROM (
          SELECT l_partkey, l_extendedprice, l_shipdate FROM lineitem
          ORDER BY l_shipdate, l_extendedprice, l_partkey OFFSET 1000) sorted"""),
    JOIN(
        """
        SELECT count(*), sum(a.l_quantity), sum(b.l_extendedprice)
        FROM lineitem a JOIN lineitem b
          ON a.l_orderkey = b.l_orderkey AND a.l_linenumber = b.l_linenumber"""),
    GROUP(
        """
        SELECT count(*), max(items), max(total) FROM (
          SELECT count(*) AS items, sum(l_extendedprice) AS total FROM lineitem
          GROUP BY l_partkey, l_orderkey) grouped"""),
    WINDOW(
        """
        SELECT count(*), sum(place * l_quantity) FROM (
          SELECT l_quantity, rank() OVER (PARTITION BY l_partkey ORDER BY l_shipdate) AS place
          FROM lineitem) ranked""");

    final String sql;

    Work(String sql) {
      this.sql = sql;
    }
  }

  private record Figures(String seconds, String megabytes, String answer) {}

  @Option(names = "--scale", description = "The scale factor of TPC-H.")
  private BigDecimal scale = BigDecimal.TEN;

  @Option(
      names = "--data",
      description = "A folder with lineitem.parquet, to use in place of a generated one.")
  private @Nullable Path data;

  @Option(names = "--queries", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
  private List<Work> queries = List.of(Work.values());

  @Option(names = "--limit", description = "The memory_limit of both engines.")
  private String limit = "512MB";

  @Option(names = "--ample", description = "A memory_limit in which the queries fit.")
  private String ample = "8GB";

  @Option(names = "--heap", description = "The largest Java heap.")
  private String heap = "256m";

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new SpillRace())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Path file =
        Suite.file(data == null ? Race.generate("tpch", scale, Writer.DUCKDB) : data, "lineitem");
    System.out.printf(
        ROW, "query", "ample s", "limited s", "ratio", "peak MB", "duckdb s", "duckdb MB");
    for (Work work : queries) {
      Figures fitting = run(Contender.TARN, ample, file, work);
      Figures limited = run(Contender.TARN, limit, file, work);
      Figures duckDb = run(Contender.DUCKDB, limit, file, work);
      if (!limited.answer.equals(fitting.answer)
          || !(duckDb.answer.isEmpty() || duckDb.answer.equals(limited.answer))) {
        System.err.println(work + ": the answers differ: " + List.of(fitting, limited, duckDb));
        return 1;
      }
      String ratio =
          String.format(
              Locale.ROOT,
              "%.2f",
              Double.parseDouble(limited.seconds) / Double.parseDouble(fitting.seconds));
      System.out.printf(
          ROW,
          work.name().toLowerCase(Locale.ROOT),
          fitting.seconds,
          limited.seconds,
          ratio,
          limited.megabytes,
          duckDb.seconds,
          duckDb.megabytes);
    }
    return 0;
  }

  private Figures run(Contender contender, String memoryLimit, Path file, Work work)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                SpillRun.class.getName(),
                contender.name(),
                memoryLimit,
                file.toString(),
                work.sql)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> lines = process.inputReader(StandardCharsets.UTF_8).lines().toList();
    if (process.waitFor() == 0) {
      return new Figures(lines.get(0), lines.get(1), lines.get(2));
    }
    if (contender == Contender.DUCKDB) {
      return new Figures("fails", "", "");
    }
    throw new IOException(work + " failed at " + memoryLimit);
  }
}
