/** Builds and takes apart lists, maps and structs. */
@NullMarked
package dev.tarn.exec.kernel.nested;

import org.jspecify.annotations.NullMarked;
