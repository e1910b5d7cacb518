package dev.tarn.api.table;

import org.jspecify.annotations.Nullable;

/**
 * Estimates about one column, for the planner. The minimum and the maximum have the Java classes
 * that {@link dev.tarn.api.column.Values} lists.
 *
 * @param distinctCount the number of different values, or NaN if it is unknown
 * @param nullFraction the share of rows that are NULL, or NaN if it is unknown
 */
public record ColumnStatistics(
    @Nullable Object min, @Nullable Object max, double distinctCount, double nullFraction) {
  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(null, null, Double.NaN, Double.NaN);
}
