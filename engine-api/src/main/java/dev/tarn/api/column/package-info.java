/** Columns and batches in Arrow's layout. */
@NullMarked
package dev.tarn.api.column;

import org.jspecify.annotations.NullMarked;
