/** Prints values of every type as text, and parses them from text. */
@NullMarked
package dev.tarn.exec.kernel.literal;

import org.jspecify.annotations.NullMarked;
