/** Compressors and decompressors for the codecs of Parquet and Avro, in plain Java. */
@NullMarked
package dev.tarn.compression;

import org.jspecify.annotations.NullMarked;
