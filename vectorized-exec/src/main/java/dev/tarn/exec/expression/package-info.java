/** Scalar expressions, their evaluator, and the filter and project operators. */
@NullMarked
package dev.tarn.exec.expression;

import org.jspecify.annotations.NullMarked;
