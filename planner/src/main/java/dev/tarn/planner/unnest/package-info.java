/** Turns subqueries, LATERAL and set operations into the joins and aggregates that can run. */
@NullMarked
package dev.tarn.planner.unnest;

import org.jspecify.annotations.NullMarked;
