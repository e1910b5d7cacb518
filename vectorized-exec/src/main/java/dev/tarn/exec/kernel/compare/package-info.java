/** Comparisons and the other conditions that select rows. */
@NullMarked
package dev.tarn.exec.kernel.compare;

import org.jspecify.annotations.NullMarked;
