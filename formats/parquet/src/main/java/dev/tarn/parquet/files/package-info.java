/** Parquet as a file format: the function read_parquet, and the encoder that COPY uses. */
@NullMarked
package dev.tarn.parquet.files;

import org.jspecify.annotations.NullMarked;
