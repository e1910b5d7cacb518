package dev.tarn.parquet.write;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The minimum or the maximum of some values.
 *
 * @param key the sort key, which is ordered by {@link Values#compare} except that -0.0 is below 0.0
 * @param plain the PLAIN encoding, as statistics store it
 * @param value the value, as {@link Values} describes it
 * @param exact false if it was truncated, and so is not one of the values
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes to the array.
record Bound(Object key, byte[] plain, Object value, boolean exact) {
  private static final int LONGEST = 256;

  /**
   * The bound for one value. It is null if the value is a long string that has no short upper
   * bound.
   */
  static @Nullable Bound of(
      Column column, int slot, boolean upper, PlainFormat format, MemorySegment scratch) {
    MemorySegment slots = column.values();
    if (column.layout() == Layout.VIEW) {
      int length = Math.min(Views.length(slots, slot), LONGEST + 1);
      MemorySegment data = Views.data(slots, column.buffers(), slot);
      return ofString(
          data.asSlice(Views.offset(slots, slot), length).toArray(Slots.BYTE),
          column.type() != ScalarType.BINARY,
          upper);
    }
    format.encode(new ValueSelection(column, new int[] {slot}, 1, false), scratch, 0);
    byte[] plain = scratch.asSlice(0, format.width()).toArray(Slots.BYTE);
    if (column.layout() == Layout.DOUBLE) {
      double number = Slots.getDouble(slots, slot);
      if (number == 0) {
        // Parquet's statistics must cover both zeros. The value keeps its sign, since engines
        // answer min and max from the bounds in a table's metadata.
        plain[plain.length - 1] = upper ? 0 : Byte.MIN_VALUE;
      }
      return new Bound(number, plain, number, true);
    }
    if (column.layout() == Layout.LONG) {
      long number = Slots.getLong(slots, slot);
      return new Bound(number, plain, Values.fromLong(column.type(), number), true);
    }
    long low = Slots.low(slots, slot);
    long high = Slots.high(slots, slot);
    return new Bound(
        Values.fromInt128(ScalarType.HUGEINT, low, high),
        plain,
        Values.fromInt128(column.type(), low, high),
        true);
  }

  private static @Nullable Bound ofString(byte[] bytes, boolean isText, boolean upper) {
    boolean exact = bytes.length <= LONGEST;
    byte[] kept = bytes;
    if (!exact) {
      int end = LONGEST;
      while (isText && end > 0 && (bytes[end] & 0xc0) == 0x80) {
        end--;
      }
      kept = Arrays.copyOf(bytes, end);
      if (upper) {
        kept = isText ? textAbove(kept) : bytesAbove(kept);
      }
      if (kept == null || (upper && Arrays.compareUnsigned(kept, bytes) <= 0)) {
        return null;
      }
    }
    return new Bound(kept, kept, isText ? new String(kept, StandardCharsets.UTF_8) : kept, exact);
  }

  private static byte @Nullable [] textAbove(byte[] prefix) {
    int[] points = new String(prefix, StandardCharsets.UTF_8).codePoints().toArray();
    for (int last = points.length - 1; last >= 0; last--) {
      if (points[last] < Character.MAX_CODE_POINT) {
        points[last] =
            points[last] + 1 == Character.MIN_SURROGATE
                ? Character.MAX_SURROGATE + 1
                : points[last] + 1;
        return new String(points, 0, last + 1).getBytes(StandardCharsets.UTF_8);
      }
    }
    return null;
  }

  private static byte @Nullable [] bytesAbove(byte[] prefix) {
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (++prefix[last] != 0) {
        return Arrays.copyOf(prefix, last + 1);
      }
    }
    return null;
  }

  int compareTo(Bound other) {
    return key instanceof Double number
        ? Double.compare(number, (Double) other.key)
        : Values.compare(key, other.key);
  }
}
