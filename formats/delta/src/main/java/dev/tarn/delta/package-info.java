/** Decides which files, columns and rows of a Delta table to read. */
@NullMarked
package dev.tarn.delta;

import org.jspecify.annotations.NullMarked;
