/** Rows that operators keep, and the fixed-size forms in which they hold and compare values. */
@NullMarked
package dev.tarn.exec.row;

import org.jspecify.annotations.NullMarked;
