/** Writes Parquet files, for COPY and for the table formats. */
@NullMarked
package dev.tarn.parquet.write;

import org.jspecify.annotations.NullMarked;
