/**
 * Sorting, and the top-N operators that keep only the first rows of an order.
 *
 * <p>Rows are sorted by a normalized key: a sequence of unsigned 64-bit words that compare in the
 * same order as the rows. {@link dev.tarn.exec.sort.RowOrder#of} is the entry point for rows in
 * memory. Rows that do not fit are written as sorted runs and then merged.
 */
@NullMarked
package dev.tarn.exec.sort;

import org.jspecify.annotations.NullMarked;
