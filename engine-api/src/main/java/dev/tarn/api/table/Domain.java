package dev.tarn.api.table;

import dev.tarn.api.column.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of values of one type, held as ranges. A scan uses it to skip data that cannot pass a
 * filter. {@link Values} defines the Java classes of the values and their order.
 *
 * @param ranges ascending, and disjoint
 */
public record Domain(List<Range> ranges, boolean containsNull) {
  public static final Domain ALL = new Domain(List.of(Range.ALL), true);
  public static final Domain NOT_NULL = new Domain(List.of(Range.ALL), false);
  public static final Domain ONLY_NULL = new Domain(List.of(), true);
  public static final Domain NONE = new Domain(List.of(), false);

  /** The values between two bounds. A null bound means that the range is unbounded on that side. */
  public record Range(
      @Nullable Object low, boolean lowIncluded, @Nullable Object high, boolean highIncluded) {
    public static final Range ALL = between(null, null);

    /** The range with both bounds included. */
    public static Range between(@Nullable Object low, @Nullable Object high) {
      return new Range(low, true, high, true);
    }

    public boolean isSingleValue() {
      return low != null && high != null && Values.compare(low, high) == 0;
    }

    /** Whether all of this range lies below all of the other. */
    boolean isBelow(Range other) {
      if (high == null || other.low == null) {
        return false;
      }
      int order = Values.compare(high, other.low);
      return order < 0 || (order == 0 && !(highIncluded && other.lowIncluded));
    }

    int compareLow(Range other) {
      if (low == null || other.low == null) {
        return Boolean.compare(low != null, other.low != null);
      }
      int order = Values.compare(low, other.low);
      return order != 0 ? order : Boolean.compare(other.lowIncluded, lowIncluded);
    }

    int compareHigh(Range other) {
      int order = Values.compare(high, other.high);
      return order != 0 ? order : Boolean.compare(highIncluded, other.highIncluded);
    }

    Range upTo(Range other) {
      return new Range(low, lowIncluded, other.high, other.highIncluded);
    }
  }

  /** The union of ranges in any order. */
  public static Domain of(List<Range> ranges, boolean containsNull) {
    List<Range> merged = new ArrayList<>();
    for (Range range :
        ranges.stream().filter(range -> !range.isBelow(range)).sorted(Range::compareLow).toList()) {
      if (merged.isEmpty() || merged.getLast().isBelow(range)) {
        merged.add(range);
      } else if (merged.getLast().compareHigh(range) < 0) {
        merged.add(merged.removeLast().upTo(range));
      }
    }
    return new Domain(merged, containsNull);
  }

  public Domain union(Domain other) {
    return of(
        Stream.concat(ranges.stream(), other.ranges.stream()).toList(),
        containsNull || other.containsNull);
  }

  public Domain intersect(Domain other) {
    List<Range> common = new ArrayList<>();
    for (int i = 0, j = 0; i < ranges.size() && j < other.ranges.size(); ) {
      Range mine = ranges.get(i);
      Range theirs = other.ranges.get(j);
      Range startsLast = mine.compareLow(theirs) > 0 ? mine : theirs;
      if (mine.compareHigh(theirs) < 0) {
        common.add(startsLast.upTo(mine));
        i++;
      } else {
        common.add(startsLast.upTo(theirs));
        j++;
      }
    }
    return of(common, containsNull && other.containsNull);
  }

  /**
   * Whether the set has any value from {@code min} to {@code max}, both included. A null bound
   * means unbounded.
   */
  public boolean overlaps(@Nullable Object min, @Nullable Object max) {
    Range span = Range.between(min, max);
    int first = 0;
    for (int end = ranges.size(); first < end; ) {
      int middle = (first + end) >>> 1;
      if (ranges.get(middle).isBelow(span)) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first < ranges.size() && !span.isBelow(ranges.get(first));
  }
}
