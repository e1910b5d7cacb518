/** Length, substrings, LIKE and the other work on strings. */
@NullMarked
package dev.tarn.exec.kernel.string;

import org.jspecify.annotations.NullMarked;
