/** Tarn's decompressors beside the native libraries. */
@NullMarked
package dev.tarn.benchmarks.compression;

import org.jspecify.annotations.NullMarked;
