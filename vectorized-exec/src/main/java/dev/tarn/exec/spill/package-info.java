/** Rows in temporary files, for operators whose input does not fit in memory. */
@NullMarked
package dev.tarn.exec.spill;

import org.jspecify.annotations.NullMarked;
