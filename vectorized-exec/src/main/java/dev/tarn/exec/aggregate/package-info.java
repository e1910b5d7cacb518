/** The aggregation operator. */
@NullMarked
package dev.tarn.exec.aggregate;

import org.jspecify.annotations.NullMarked;
