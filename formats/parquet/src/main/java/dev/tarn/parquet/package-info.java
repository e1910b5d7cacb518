/** Scans of Parquet files, for read_parquet and for every table format. */
@NullMarked
package dev.tarn.parquet;

import org.jspecify.annotations.NullMarked;
