/** VARIANT values, shredded or not, as JSON text. */
@NullMarked
package dev.tarn.parquet.variant;

import org.jspecify.annotations.NullMarked;
