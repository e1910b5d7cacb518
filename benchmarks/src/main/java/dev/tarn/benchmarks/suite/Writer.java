package dev.tarn.benchmarks.suite;

import java.util.Locale;

/** Whose way of writing Parquet a suite's files have. */
enum Writer {
  /** Snappy, with row groups of 122,880 rows and one page for each column of them. */
  DUCKDB,
  /** As Spark and Iceberg write: parquet-java, zstd, 128 MB row groups, pages of 20,000 rows. */
  SPARK;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
