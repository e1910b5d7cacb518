/** Printing and reading dates and numbers by a format. */
@NullMarked
package dev.tarn.exec.kernel.format;

import org.jspecify.annotations.NullMarked;
