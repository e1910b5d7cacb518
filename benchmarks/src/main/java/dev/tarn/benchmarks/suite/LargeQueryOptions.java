package dev.tarn.benchmarks.suite;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options of the commands that run {@link LargeQuery}s. */
final class LargeQueryOptions {
  @Option(names = "--scale", description = "The scale factor of TPC-H.")
  private BigDecimal scale = BigDecimal.TEN;

  @Option(
      names = "--data",
      description = "A folder with lineitem.parquet, to use in place of a generated one.")
  private @Nullable Path data;

  @Option(names = "--queries", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
  List<LargeQuery> queries = List.of(LargeQuery.values());

  @Option(names = "--limit", description = "A memory_limit in which the queries do not fit.")
  String limit = "512MB";

  @Option(names = "--ample", description = "A memory_limit in which they do.")
  String ample = "8GB";

  Path lineitem() throws IOException, SQLException {
    return Suite.file(
        data == null ? Race.generate("tpch", scale, Writer.DUCKDB) : data, "lineitem");
  }

  static void runAndExit(Object command, String[] arguments) {
    System.exit(
        new CommandLine(command).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }
}
