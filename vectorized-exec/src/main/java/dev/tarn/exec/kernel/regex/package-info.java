/** Regular expressions, matched in linear time on UTF-8. */
@NullMarked
package dev.tarn.exec.kernel.regex;

import org.jspecify.annotations.NullMarked;
