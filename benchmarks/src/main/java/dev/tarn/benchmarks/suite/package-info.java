/** Whole suites of queries, checked and timed on two engines. */
@NullMarked
package dev.tarn.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
