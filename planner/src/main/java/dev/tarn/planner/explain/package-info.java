/** Describes plans and their execution profiles for EXPLAIN and EXPLAIN ANALYZE. */
@NullMarked
package dev.tarn.planner.explain;

import org.jspecify.annotations.NullMarked;
