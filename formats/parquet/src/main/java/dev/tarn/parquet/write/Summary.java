package dev.tarn.parquet.write;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The counts and bounds of a page, of a column chunk, or of a file's column. */
final class Summary {
  /** Values, NULLs and empty lists. */
  long entries;

  long nulls;
  long nans;
  private @Nullable Bound min;
  private @Nullable Bound max;
  private boolean unbounded;

  /** The lower bound of all values but NaN. It is null unless both bounds are known. */
  @Nullable Bound min() {
    return unbounded ? null : min;
  }

  @Nullable Bound max() {
    return unbounded ? null : max;
  }

  void add(Summary other) {
    entries += other.entries;
    nulls += other.nulls;
    nans += other.nans;
    unbounded |= other.unbounded;
    if (other.min != null && other.max != null) {
      include(other.min, other.max);
    }
  }

  void countNans(ValueSelection values) {
    for (int i = 0; i < values.count(); i++) {
      nans += Double.isNaN(Slots.getDouble(values.base().values(), values.slots()[i])) ? 1 : 0;
    }
  }

  /** Extends the bounds to cover more values. */
  void include(ValueSelection values, PlainFormat format, MemorySegment scratch) {
    Column base = values.base();
    if (values.count() == 0 || base.type() == ScalarType.INTERVAL) {
      return;
    }
    int[] extremes =
        switch (base.layout()) {
          case LONG -> extremeWords(base.values(), values.slots(), values.count());
          case DOUBLE -> extremeDoubles(base.values(), values.slots(), values.count());
          default -> extremePairs(base, values.slots(), values.count());
        };
    if (extremes[0] >= 0) {
      Bound lower = Bound.of(base, extremes[0], false, format, scratch);
      Bound upper = Bound.of(base, extremes[1], true, format, scratch);
      if (lower == null || upper == null) {
        unbounded = true;
      } else {
        include(lower, upper);
      }
    }
  }

  private void include(Bound lower, Bound upper) {
    min = min == null || lower.compareTo(min) < 0 ? lower : min;
    max = max == null || upper.compareTo(max) > 0 ? upper : max;
  }

  private static int[] extremeWords(MemorySegment words, int[] slots, int count) {
    int[] extremes = {slots[0], slots[0]};
    long least = Slots.getLong(words, slots[0]);
    long greatest = least;
    for (int i = 1; i < count; i++) {
      long word = Slots.getLong(words, slots[i]);
      if (word < least) {
        least = word;
        extremes[0] = slots[i];
      } else if (word > greatest) {
        greatest = word;
        extremes[1] = slots[i];
      }
    }
    return extremes;
  }

  private static int[] extremeDoubles(MemorySegment numbers, int[] slots, int count) {
    int[] extremes = {-1, -1};
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double number = Slots.getDouble(numbers, slots[i]);
      if (number <= least && Double.compare(number, least) <= 0) {
        least = number;
        extremes[0] = slots[i];
      }
      if (number >= greatest && Double.compare(number, greatest) >= 0) {
        greatest = number;
        extremes[1] = slots[i];
      }
    }
    return extremes;
  }

  private static int[] extremePairs(Column column, int[] slots, int count) {
    MemorySegment pairs = column.values();
    boolean isText = column.layout() == Layout.VIEW;
    int least = slots[0];
    int greatest = least;
    long leastHead = head(pairs, least, isText);
    long greatestHead = leastHead;
    for (int i = 1; i < count; i++) {
      int slot = slots[i];
      long head = head(pairs, slot, isText);
      if (head <= leastHead && compare(column, slot, least) < 0) {
        least = slot;
        leastHead = head;
      } else if (head >= greatestHead && compare(column, slot, greatest) > 0) {
        greatest = slot;
        greatestHead = head;
      }
    }
    return new int[] {least, greatest};
  }

  /** The most significant part of a value, which decides most comparisons. */
  private static long head(MemorySegment pairs, int slot, boolean isText) {
    return isText
        ? Integer.toUnsignedLong(Integer.reverseBytes((int) (Slots.low(pairs, slot) >>> 32)))
        : Slots.high(pairs, slot);
  }

  private static int compare(Column column, int slot, int other) {
    long low = Slots.low(column.values(), slot);
    long high = Slots.high(column.values(), slot);
    long otherLow = Slots.low(column.values(), other);
    long otherHigh = Slots.high(column.values(), other);
    if (column.layout() == Layout.VIEW) {
      return Views.compare(low, high, column.buffers(), otherLow, otherHigh, column.buffers());
    }
    return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
  }
}
