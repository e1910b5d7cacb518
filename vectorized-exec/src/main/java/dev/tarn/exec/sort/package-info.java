/** Sorting by normalized keys, and the operators that keep only the first rows of an order. */
@NullMarked
package dev.tarn.exec.sort;

import org.jspecify.annotations.NullMarked;
