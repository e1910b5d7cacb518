/** Footers, schemas, statistics, page indexes and Bloom filters. */
@NullMarked
package dev.tarn.parquet.metadata;

import org.jspecify.annotations.NullMarked;
