/** Hash functions for grouping and joining. */
@NullMarked
package dev.tarn.exec.hash;

import org.jspecify.annotations.NullMarked;
