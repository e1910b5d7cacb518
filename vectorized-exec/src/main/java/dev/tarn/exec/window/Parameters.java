package dev.tarn.exec.window;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;

/** Reads the counts and offsets that window functions take, from flat or constant columns. */
final class Parameters {
  private Parameters() {}

  static long get(Column column, int row) {
    return Slots.getLong(column.values(), column.isConstant() ? 0 : row);
  }

  /** A value that must be above zero. An error calls it {@code name}. */
  static long positive(Column column, int row, String name) {
    long value = get(column, row);
    if (value <= 0) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE, name + " must be greater than zero, but is " + value);
    }
    return value;
  }

  /**
   * A number of rows or groups. It is capped at the largest {@code int}, since no window has more
   * rows.
   */
  static long frameOffset(Column column, int row) {
    long value = get(column, row);
    checkFrameOffset(column.isNull(row), value < 0);
    return Math.min(value, Integer.MAX_VALUE);
  }

  static void checkFrameOffset(boolean isNull, boolean isNegative) {
    if (isNull || isNegative) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          "The offset of a window frame must not be " + (isNull ? "NULL" : "negative"));
    }
  }
}
