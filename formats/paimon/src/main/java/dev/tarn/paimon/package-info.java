/** Decides which files, columns and rows of a Paimon table to read. */
@NullMarked
package dev.tarn.paimon;

import org.jspecify.annotations.NullMarked;
