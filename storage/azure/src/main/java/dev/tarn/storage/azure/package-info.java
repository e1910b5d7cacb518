/** {@code abfss://} and {@code az://}, through the Blob API of Microsoft's SDK. */
@NullMarked
package dev.tarn.storage.azure;

import org.jspecify.annotations.NullMarked;
