/** Microbenchmarks of the hash tables of joins and aggregates. */
@NullMarked
package dev.tarn.benchmarks.hash;

import org.jspecify.annotations.NullMarked;
