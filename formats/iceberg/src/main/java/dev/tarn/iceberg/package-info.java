/** Decides which files, columns and rows of an Iceberg table to read. */
@NullMarked
package dev.tarn.iceberg;

import org.jspecify.annotations.NullMarked;
