/** Compares Tarn's answers with DuckDB's, for the tests and the benchmarks. */
@NullMarked
package dev.tarn.testkit;

import org.jspecify.annotations.NullMarked;
