/** Microbenchmarks of filters and scalar functions. */
@NullMarked
package dev.tarn.benchmarks.expression;

import org.jspecify.annotations.NullMarked;
