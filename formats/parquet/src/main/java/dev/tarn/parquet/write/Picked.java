package dev.tarn.parquet.write;

import dev.tarn.api.column.Column;

/**
 * Values that are not NULL: those in the first {@code count} of some slots of a column.
 *
 * @param base flat or constant, and in its type's own layout
 * @param repeats whether slots are apt to repeat, here and in later calls with this same base
 */
@SuppressWarnings("ArrayRecordComponent") // The array is borrowed.
record Picked(Column base, int[] slots, int count, boolean repeats) {}
