package dev.tarn.planner.estimate;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;

/**
 * What is expected of one column's values.
 *
 * @param distinct how many different values are left
 * @param domain how many they were drawn from: conditions on other columns do not lower it
 * @param measured whether {@code domain} comes from a count, rather than a span or the row count
 * @param span the bounds, where values have a position on a line
 */
public record ColumnEstimate(
    double distinct, double domain, boolean measured, Span span, double nulls, Origin origin) {

  /**
   * The node whose rows a column comes from. Columns of one origin are not independent.
   *
   * @param left how many of its {@code rows} are still represented
   */
  public record Origin(Rel node, double rows, double left) {}

  static ColumnEstimate unknown(Rel node, double rows) {
    return new ColumnEstimate(rows, rows, false, Span.UNKNOWN, 0, new Origin(node, rows, rows));
  }

  /** Without a distinct count, a column of integers has at most as many values as its span. */
  static ColumnEstimate of(TableScan scan, double rows, Variable column) {
    ColumnStatistics statistics = scan.table().statistics(scan.columns().indexOf(column));
    Span span = Span.of(column.type(), statistics.min(), statistics.max());
    boolean measured = statistics.distinctCount() >= 0;
    double distinct = measured ? Math.min(statistics.distinctCount(), rows) : rows;
    distinct = Math.max(1, span.isDiscrete() ? Math.min(distinct, span.width()) : distinct);
    // As many rows as values between the bounds is the mark of a surrogate key.
    measured |= span.isDiscrete() && span.width() == rows;
    double nulls = statistics.nullFraction() >= 0 ? Math.min(1, statistics.nullFraction()) : 0;
    return new ColumnEstimate(
        distinct, distinct, measured, span, nulls, new Origin(scan, rows, rows));
  }

  /** The column once its rows have been reduced at random. */
  ColumnEstimate thinned(double rowsBefore, double rowsAfter) {
    if (rowsAfter >= rowsBefore) {
      return this;
    }
    Origin rest =
        new Origin(origin.node, origin.rows, surviving(origin.left, rowsBefore, rowsAfter));
    return new ColumnEstimate(
        surviving(distinct, rowsBefore, rowsAfter), domain, measured, span, nulls, rest);
  }

  private static double surviving(double values, double rowsBefore, double rowsAfter) {
    double missed = Math.pow(1 - rowsAfter / rowsBefore, Math.max(1, rowsBefore / values));
    return Math.max(1, Math.min(rowsAfter, values * (1 - missed)));
  }

  /** The column once a condition on it has left a share of its values. */
  ColumnEstimate restricted(double share, Span newSpan) {
    return new ColumnEstimate(
        Math.max(1, distinct * share), Math.max(1, domain * share), measured, newSpan, 0, origin);
  }

  ColumnEstimate withDistinct(double count) {
    return new ColumnEstimate(count, Math.max(domain, count), measured, span, nulls, origin);
  }

  ColumnEstimate withOrigin(Origin newOrigin) {
    return new ColumnEstimate(distinct, domain, measured, span, nulls, newOrigin);
  }

  ColumnEstimate withOrigin(Rel node, double rows) {
    Origin newOrigin = new Origin(node, rows, rows);
    return new ColumnEstimate(Math.min(distinct, rows), domain, measured, span, nulls, newOrigin);
  }

  /** How many values this column is spread over, when it is compared with another for equality. */
  public double spreadAgainst(ColumnEstimate other) {
    // Values with gaps between them meet only their own range of a key that has none.
    boolean otherIsDense =
        other.measured && other.span.isDiscrete() && other.domain >= other.span.width();
    double range = otherIsDense && span.width() > domain ? span.width() : domain;
    double shared = Math.min(range, other.domain);
    // Where the other spans the same range with fewer values, this is taken for a foreign key.
    boolean refersToOther =
        !measured && other.domain > 1 && !(other.span.width() < span.width() / 2);
    return refersToOther ? shared : Math.max(shared, distinct);
  }
}
