/** Readers that turn the pages of a row group into columns. */
@NullMarked
package dev.tarn.parquet.column;

import org.jspecify.annotations.NullMarked;
