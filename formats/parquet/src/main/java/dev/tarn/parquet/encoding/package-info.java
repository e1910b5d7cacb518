/** Decoders of the bytes in a page, which know nothing of files. */
@NullMarked
package dev.tarn.parquet.encoding;

import org.jspecify.annotations.NullMarked;
