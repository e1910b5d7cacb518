/** Chooses the order of joins, and the side that each builds on, by cost. */
@NullMarked
package dev.tarn.planner.joinorder;

import org.jspecify.annotations.NullMarked;
