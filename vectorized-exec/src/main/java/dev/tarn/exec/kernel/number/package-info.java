/** Arithmetic on integers, decimals and floating-point numbers. */
@NullMarked
package dev.tarn.exec.kernel.number;

import org.jspecify.annotations.NullMarked;
