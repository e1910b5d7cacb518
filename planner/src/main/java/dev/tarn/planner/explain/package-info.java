/** Plans and profiles as text. */
@NullMarked
package dev.tarn.planner.explain;

import org.jspecify.annotations.NullMarked;
