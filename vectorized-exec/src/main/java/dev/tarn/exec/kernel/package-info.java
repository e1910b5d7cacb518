/** The loops that compute scalar functions over whole columns. */
@NullMarked
package dev.tarn.exec.kernel;

import org.jspecify.annotations.NullMarked;
