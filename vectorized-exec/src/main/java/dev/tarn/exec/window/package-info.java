/** Window functions, computed a batch at a time from rows that are sorted once. */
@NullMarked
package dev.tarn.exec.window;

import org.jspecify.annotations.NullMarked;
