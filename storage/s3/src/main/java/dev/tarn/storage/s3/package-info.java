/** {@code s3://} and {@code s3a://}, through Amazon's SDK. */
@NullMarked
package dev.tarn.storage.s3;

import org.jspecify.annotations.NullMarked;
