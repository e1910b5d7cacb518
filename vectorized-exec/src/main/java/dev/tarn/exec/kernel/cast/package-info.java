/** The conversions between types. */
@NullMarked
package dev.tarn.exec.kernel.cast;

import org.jspecify.annotations.NullMarked;
