/** Reusable memory for rearranging columns. */
@NullMarked
package dev.tarn.runtime.column;

import org.jspecify.annotations.NullMarked;
