/** Reading and writing JSON text. */
@NullMarked
package dev.tarn.exec.kernel.json;

import org.jspecify.annotations.NullMarked;
