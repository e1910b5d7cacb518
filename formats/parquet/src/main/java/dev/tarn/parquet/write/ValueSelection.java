package dev.tarn.parquet.write;

import dev.tarn.api.column.Column;

/**
 * A selection of non-NULL values from a column: those at the first {@code count} indexes in {@code
 * slots}.
 *
 * @param base a flat or constant column, in its type's own layout
 * @param repeats whether the same slots are likely to recur, in this and in later selections from
 *     the same base
 */
@SuppressWarnings("ArrayRecordComponent") // The array is borrowed.
record ValueSelection(Column base, int[] slots, int count, boolean repeats) {}
