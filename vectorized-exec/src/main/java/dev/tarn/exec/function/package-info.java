/** The rules of types, and the definition of every scalar function and operator. */
@NullMarked
package dev.tarn.exec.function;

import org.jspecify.annotations.NullMarked;
