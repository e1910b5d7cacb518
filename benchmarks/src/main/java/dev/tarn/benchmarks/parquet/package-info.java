/** Microbenchmarks of the Parquet decoders. */
@NullMarked
package dev.tarn.benchmarks.parquet;

import org.jspecify.annotations.NullMarked;
