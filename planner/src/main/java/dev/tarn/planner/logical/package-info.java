/**
 * The logical plan: relational nodes ({@link dev.tarn.planner.logical.Rel}) and scalar expressions
 * ({@link dev.tarn.planner.logical.Rex}). An expression refers to a column by its {@link
 * dev.tarn.planner.logical.Variable}, and not by its position.
 */
@NullMarked
package dev.tarn.planner.logical;

import org.jspecify.annotations.NullMarked;
