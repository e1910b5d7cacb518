/** Local rewrites, one a class, and the means to run them with Calcite's Hep planner. */
@NullMarked
package dev.tarn.planner.rules;

import org.jspecify.annotations.NullMarked;
