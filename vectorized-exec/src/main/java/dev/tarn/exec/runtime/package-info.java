/**
 * Runs a physical plan. Operators push batches through pipelines, and a query's workers process
 * each pipeline one morsel at a time. A morsel is a piece of a {@link
 * dev.tarn.exec.runtime.Source}, such as a row group of a file.
 *
 * <p>The {@link dev.tarn.exec.runtime.Scheduler} starts an {@link dev.tarn.exec.runtime.Execution},
 * from which the caller reads the result. To write an operator, start with {@link
 * dev.tarn.exec.runtime.Operator}.
 */
@NullMarked
package dev.tarn.exec.runtime;

import org.jspecify.annotations.NullMarked;
