package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.Calendar;
import dev.tarn.exec.row.KeyBits;
import java.lang.foreign.MemorySegment;
import java.time.ZoneId;

/**
 * The value at an offset from a row's order key. Keys and offsets of every type are read as 128-bit
 * integers, so a target past the range of the key's type is no error.
 */
final class RangeTarget {
  private static final long DAYS_PER_MONTH = 30;

  private final Column keys;
  private final Column offsets;
  private final int sign;
  private final Calendar calendar;
  private final long keyScale;
  private final boolean hasCalendar;
  private final Wide key = new Wide();
  private final Wide offset = new Wide();
  private final Wide target = new Wide();

  /** A signed 128-bit integer that saturates. */
  private static final class Wide {
    long low;
    long high;

    void setProduct(long value, long factor) {
      low = value * factor;
      high = Math.multiplyHigh(value, factor);
    }

    void addProduct(long value, long factor) {
      add(value * factor, Math.multiplyHigh(value, factor));
    }

    void add(long otherLow, long otherHigh) {
      long sumLow = low + otherLow;
      long sumHigh = high + otherHigh + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
      boolean overflow = ((high ^ sumHigh) & (otherHigh ^ sumHigh)) < 0;
      low = overflow ? ~(high >> 63) : sumLow;
      high = overflow ? (high >> 63) ^ Long.MAX_VALUE : sumHigh;
    }

    int compareTo(Wide other) {
      return high != other.high
          ? Long.compare(high, other.high)
          : Long.compareUnsigned(low, other.low);
    }
  }

  /** {@code sign} is 1 to add the offsets, and -1 to subtract them. */
  RangeTarget(Column keys, Column offsets, int sign, ZoneId zone) {
    this.keys = keys;
    this.offsets = offsets;
    this.sign = sign;
    Type type = keys.type();
    calendar = new Calendar(type, zone);
    keyScale = type == ScalarType.DATE ? Interval.MICROS_PER_DAY : 1;
    hasCalendar =
        offsets.type() == ScalarType.INTERVAL
            && type != ScalarType.INTERVAL
            && type != ScalarType.TIME
            && type != ScalarType.TIME_NS;
  }

  /** Reads and checks the offset of a row. */
  void readOffset(int row) {
    read(offsets, offsets.slot(row), calendar.unitsPerMicrosecond(), offset);
    boolean isNaN = offsets.layout() == Layout.DOUBLE && Double.isNaN(number(offsets, row));
    Parameters.checkFrameOffset(offsets.isNull(row), offset.high < 0 || isNaN);
  }

  /** Moves the target to the offset that was read, from the key of the same row. */
  void aimFrom(int row) {
    if (keys.layout() == Layout.DOUBLE) {
      double start = number(keys, row);
      double moved = start + (sign * number(offsets, row));
      boolean infinitiesCancel = Double.isNaN(moved) && !Double.isNaN(start);
      target.setProduct(ordered(infinitiesCancel ? sign * Double.POSITIVE_INFINITY : moved), 1);
      return;
    }
    readKey(row, target);
    if (hasCalendar) {
      moveOnCalendar(row);
    } else if (sign > 0) {
      target.add(offset.low, offset.high);
    } else {
      target.add(-offset.low, offset.low == 0 ? -offset.high : ~offset.high);
    }
  }

  /** Orders the key of a row, which is not NULL, and the target. */
  int compareKey(int row) {
    readKey(row, key);
    return key.compareTo(target);
  }

  private void moveOnCalendar(int row) {
    int slot = offsets.slot(row);
    long monthsAndDays = Slots.low(offsets.values(), slot);
    long start = Slots.getLong(keys.values(), row);
    long units = calendar.unitsPerSecond();
    long epochSecond = keyScale > 1 ? start * (keyScale / units) : Math.floorDiv(start, units);
    long seconds =
        calendar.seconds(
            epochSecond, (long) sign * (int) monthsAndDays, sign * (monthsAndDays >> 32));
    target.addProduct(seconds, units);
    target.addProduct(Slots.high(offsets.values(), slot), sign * calendar.unitsPerMicrosecond());
  }

  private void readKey(int row, Wide result) {
    if (keys.layout() == Layout.LONG) {
      result.setProduct(Slots.getLong(keys.values(), row), keyScale);
    } else {
      read(keys, row, 1, result);
    }
  }

  private static void read(Column column, int slot, long unitsPerMicrosecond, Wide result) {
    MemorySegment values = column.values();
    if (column.layout() == Layout.LONG) {
      result.setProduct(Slots.getLong(values, slot), 1);
    } else if (column.layout() == Layout.DOUBLE) {
      result.setProduct(ordered(Slots.getDouble(values, slot)), 1);
    } else if (column.type() == ScalarType.INTERVAL) {
      long monthsAndDays = Slots.low(values, slot);
      long days = (DAYS_PER_MONTH * (int) monthsAndDays) + (monthsAndDays >> 32);
      result.setProduct(days, Interval.MICROS_PER_DAY * unitsPerMicrosecond);
      result.addProduct(Slots.high(values, slot), unitsPerMicrosecond);
    } else {
      result.low = Slots.low(values, slot);
      result.high = Slots.high(values, slot);
    }
  }

  private static double number(Column column, int row) {
    return Slots.getDouble(column.values(), column.slot(row));
  }

  private static long ordered(double value) {
    return KeyBits.ordered(KeyBits.canonical(value));
  }
}
