/** Runs the work on Parquet, Iceberg and Delta tables on a Spark cluster, through Spark Connect. */
@NullMarked
package dev.tarn.remote.spark;

import org.jspecify.annotations.NullMarked;
