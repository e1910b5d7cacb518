/** From a bound query to operators. */
@NullMarked
package dev.tarn.planner;

import org.jspecify.annotations.NullMarked;
