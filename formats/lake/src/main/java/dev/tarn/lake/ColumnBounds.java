package dev.tarn.lake;

import dev.tarn.api.column.Values;
import dev.tarn.api.table.Domain;
import dev.tarn.parquet.metadata.LegacyCalendar;
import org.jspecify.annotations.Nullable;

/**
 * What metadata says about one column of one file. A null bound is no bound.
 *
 * @param nullCount negative if it is unknown
 * @param rowCount the file's rows, deleted ones included, or negative if that is unknown
 */
public record ColumnBounds(
    @Nullable Object min, @Nullable Object max, long nullCount, long rowCount) {
  public static final ColumnBounds UNKNOWN = new ColumnBounds(null, null, -1, -1);

  /** The bounds of a column that has one value in all rows. */
  public static ColumnBounds constant(@Nullable Object value, long rowCount) {
    long rows = Math.max(rowCount, 1);
    return new ColumnBounds(value, value, value == null ? rows : 0, rows);
  }

  boolean isAllNull() {
    return nullCount >= 0 && nullCount == rowCount;
  }

  /** The greatest absolute value of a number, or infinity if it is unknown. */
  double magnitude() {
    if (isAllNull()) {
      return 0;
    }
    return min instanceof Number low
            && max instanceof Number high
            && low.doubleValue() <= high.doubleValue()
        ? Math.max(-low.doubleValue(), high.doubleValue())
        : Double.POSITIVE_INFINITY;
  }

  /** Whether a row may have a value in the domain. */
  public boolean admits(Domain domain) {
    if (domain.containsNull() && nullCount != 0) {
      return true;
    }
    boolean inverted = min != null && max != null && Values.compare(min, max) > 0;
    // The bounds of an imported file were copied from its footer, in whatever calendar that has.
    return !isAllNull()
        && (inverted
            || domain.overlaps(LegacyCalendar.lowerBound(min), LegacyCalendar.upperBound(max)));
  }
}
