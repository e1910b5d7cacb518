/**
 * Storage for the rows that operators hold on to, and the fixed-size forms in which values are
 * stored and compared.
 */
@NullMarked
package dev.tarn.exec.row;

import org.jspecify.annotations.NullMarked;
