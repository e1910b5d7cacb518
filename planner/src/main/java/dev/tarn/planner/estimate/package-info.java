/**
 * Guesses at row counts and value distributions, which steer the plan but never change an answer.
 */
@NullMarked
package dev.tarn.planner.estimate;

import org.jspecify.annotations.NullMarked;
