/** Turns an optimized logical plan into the executor's operators. */
@NullMarked
package dev.tarn.planner.lowering;

import org.jspecify.annotations.NullMarked;
