/**
 * Estimates row counts and the distributions of values. Estimates guide the choice of a plan, but
 * never change a query's result.
 */
@NullMarked
package dev.tarn.planner.estimate;

import org.jspecify.annotations.NullMarked;
