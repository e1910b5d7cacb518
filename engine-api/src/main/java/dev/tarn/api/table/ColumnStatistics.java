package dev.tarn.api.table;

import org.jspecify.annotations.Nullable;

/**
 * Estimates for the planner. Bounds are objects as {@link dev.tarn.api.column.Values} describes
 * them.
 *
 * @param distinctCount the number of different values, or NaN if it is unknown
 * @param nullFraction the share of rows that are NULL, or NaN if it is unknown
 */
public record ColumnStatistics(
    @Nullable Object min, @Nullable Object max, double distinctCount, double nullFraction) {
  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(null, null, Double.NaN, Double.NaN);
}
