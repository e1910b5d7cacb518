/** {@code gs://}, through Google's client for the JSON API. */
@NullMarked
package dev.tarn.storage.gcs;

import org.jspecify.annotations.NullMarked;
