/** From a logical plan to the executor's operators. */
@NullMarked
package dev.tarn.planner.lowering;

import org.jspecify.annotations.NullMarked;
