package dev.tarn.planner.estimate;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;

/**
 * Estimated statistics of one column.
 *
 * @param distinct the number of distinct values in the rows
 * @param domain the number of distinct values before conditions on other columns removed rows
 * @param measured whether {@code domain} comes from a distinct count, and is not guessed from the
 *     bounds or the row count
 * @param range the least and greatest value, for types whose values map to numbers
 */
public record ColumnEstimate(
    double distinct,
    double domain,
    boolean measured,
    ValueRange range,
    double nulls,
    Origin origin) {

  /**
   * The node whose rows a column comes from. Columns of one origin are not independent.
   *
   * @param remaining how many of its {@code rows} are still represented
   */
  public record Origin(Rel node, double rows, double remaining) {}

  static ColumnEstimate unknown(Rel node, double rows) {
    return new ColumnEstimate(
        rows, rows, false, ValueRange.UNKNOWN, 0, new Origin(node, rows, rows));
  }

  /**
   * Reads a column's statistics from its table. A column of integers cannot have more distinct
   * values than fit between its bounds.
   */
  static ColumnEstimate of(TableScan scan, double rows, Variable column) {
    ColumnStatistics statistics = scan.table().statistics(scan.columns().indexOf(column));
    ValueRange range = ValueRange.of(column.type(), statistics.min(), statistics.max());
    boolean measured = statistics.distinctCount() >= 0;
    double distinct = measured ? Math.min(statistics.distinctCount(), rows) : rows;
    distinct = Math.max(1, range.isDiscrete() ? Math.min(distinct, range.width()) : distinct);
    // A column with exactly one row for each value between its bounds is probably a surrogate key.
    measured |= range.isDiscrete() && range.width() == rows;
    double nulls = statistics.nullFraction() >= 0 ? Math.min(1, statistics.nullFraction()) : 0;
    return new ColumnEstimate(
        distinct, distinct, measured, range, nulls, new Origin(scan, rows, rows));
  }

  /** Returns the estimate for a random sample of the rows. */
  ColumnEstimate sampled(double rowsBefore, double rowsAfter) {
    if (rowsAfter >= rowsBefore) {
      return this;
    }
    Origin rest =
        new Origin(origin.node, origin.rows, surviving(origin.remaining, rowsBefore, rowsAfter));
    return new ColumnEstimate(
        surviving(distinct, rowsBefore, rowsAfter), domain, measured, range, nulls, rest);
  }

  private static double surviving(double values, double rowsBefore, double rowsAfter) {
    double missed = Math.pow(1 - rowsAfter / rowsBefore, Math.max(1, rowsBefore / values));
    return Math.max(1, Math.min(rowsAfter, values * (1 - missed)));
  }

  /** Returns the estimate after a condition on this column has kept a fraction of its values. */
  ColumnEstimate restricted(double share, ValueRange newRange) {
    return new ColumnEstimate(
        Math.max(1, distinct * share), Math.max(1, domain * share), measured, newRange, 0, origin);
  }

  ColumnEstimate withDistinct(double count) {
    return new ColumnEstimate(count, Math.max(domain, count), measured, range, nulls, origin);
  }

  ColumnEstimate withOrigin(Origin newOrigin) {
    return new ColumnEstimate(distinct, domain, measured, range, nulls, newOrigin);
  }

  ColumnEstimate withOrigin(Rel node, double rows) {
    Origin newOrigin = new Origin(node, rows, rows);
    return new ColumnEstimate(Math.min(distinct, rows), domain, measured, range, nulls, newOrigin);
  }

  /**
   * Returns the number of distinct values to assume for this column when it is compared with
   * another for equality.
   */
  public double distinctAgainst(ColumnEstimate other) {
    // If the other column is a key without gaps, this column's values can match only the part of
    // it that lies within their own bounds.
    boolean otherIsDense =
        other.measured && other.range.isDiscrete() && other.domain >= other.range.width();
    double extent = otherIsDense && range.width() > domain ? range.width() : domain;
    double shared = Math.min(extent, other.domain);
    // If the other column covers a similar range, this one is assumed to be a foreign key to it.
    boolean refersToOther =
        !measured && other.domain > 1 && !(other.range.width() < range.width() / 2);
    return refersToOther ? shared : Math.max(shared, distinct);
  }
}
