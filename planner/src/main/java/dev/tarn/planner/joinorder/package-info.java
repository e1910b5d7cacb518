/** Chooses the order of joins, and the build side of each join, by estimated cost. */
@NullMarked
package dev.tarn.planner.joinorder;

import org.jspecify.annotations.NullMarked;
