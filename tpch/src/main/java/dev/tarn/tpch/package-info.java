/** TPC-H as Parquet files and query texts, for the demo, the tests and the benchmarks. */
@NullMarked
package dev.tarn.tpch;

import org.jspecify.annotations.NullMarked;
