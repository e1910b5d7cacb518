/** Microbenchmarks of the sort. */
@NullMarked
package dev.tarn.benchmarks.sort;

import org.jspecify.annotations.NullMarked;
