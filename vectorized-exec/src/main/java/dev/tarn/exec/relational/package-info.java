/** Operators that make, cut, repeat or share rows without comparing their values. */
@NullMarked
package dev.tarn.exec.relational;

import org.jspecify.annotations.NullMarked;
