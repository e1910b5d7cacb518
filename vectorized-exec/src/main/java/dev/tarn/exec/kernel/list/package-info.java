/** The functions on lists and maps. */
@NullMarked
package dev.tarn.exec.kernel.list;

import org.jspecify.annotations.NullMarked;
