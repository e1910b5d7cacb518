/**
 * Optimizes a bound query and turns it into operators. {@link dev.tarn.planner.Planner} is the
 * entry point.
 */
@NullMarked
package dev.tarn.planner;

import org.jspecify.annotations.NullMarked;
