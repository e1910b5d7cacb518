package dev.tarn.engine.arrow;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Copies columns to Arrow vectors of the types that {@link ArrowTypes} chooses. The columns must be
 * flat, and wide types must have their full 128-bit layout.
 */
final class VectorWriter {
  private static final long NANOS_PER_MICRO = 1000;

  private VectorWriter() {}

  /**
   * Copies {@code count} rows, starting at row {@code from}, to the vector at index {@code to}.
   * Those positions of the vector must still be NULL.
   */
  static void copy(Column column, int from, FieldVector target, int to, int count) {
    if (target instanceof NullVector) {
      return;
    }
    while (target instanceof BaseFixedWidthVector && target.getValueCapacity() < to + count) {
      target.reAlloc();
    }
    IntConsumer writer = rowWriter(column, target, to - from);
    for (int row = from; row < from + count; row++) {
      if (!column.isNull(row)) {
        writer.accept(row);
      }
    }
  }

  /**
   * Returns a function that writes one non-NULL row of the column to the vector, at index {@code
   * row + shift}.
   */
  private static IntConsumer rowWriter(Column column, FieldVector target, int shift) {
    MemorySegment values = column.values();
    return switch (target) {
      case BitVector bits -> row -> bits.set(row + shift, (int) Slots.getLong(values, row));
      case BaseFixedWidthVector fixed ->
          row -> {
            BitVectorHelper.setBit(fixed.getValidityBuffer(), row + shift);
            writeFixed(column, row, fixed.getDataBuffer(), row + shift, fixed.getTypeWidth());
          };
      case BaseVariableWidthVector strings ->
          row -> strings.setSafe(row + shift, Views.bytes(values, column.buffers(), row));
      case ListVector lists ->
          row -> {
            long list = Slots.getLong(values, row);
            int start = lists.startNewValue(row + shift);
            copy(
                column.children().getFirst(),
                Slots.listOffset(list),
                lists.getDataVector(),
                start,
                Slots.listLength(list));
            lists.endValue(row + shift, Slots.listLength(list));
          };
      default -> {
        StructVector structs = (StructVector) target;
        List<FieldVector> fields = structs.getChildrenFromFields();
        yield row -> {
          structs.setIndexDefined(row + shift);
          for (int i = 0; i < fields.size(); i++) {
            copy(column.children().get(i), row, fields.get(i), row + shift, 1);
          }
        };
      }
    };
  }

  private static void writeFixed(Column column, int row, ArrowBuf data, int index, int width) {
    long at = (long) index * width;
    if (column.layout() == Layout.INT128) {
      writeWide(
          column.type(),
          Slots.low(column.values(), row),
          Slots.high(column.values(), row),
          data,
          at);
      return;
    }
    long slot = Slots.getLong(column.values(), row);
    switch (width) {
      case Byte.BYTES -> data.setByte(at, (int) slot);
      case Short.BYTES -> data.setShort(at, (int) slot);
      case Integer.BYTES ->
          data.setInt(
              at,
              column.type() == ScalarType.REAL
                  ? Float.floatToRawIntBits((float) Double.longBitsToDouble(slot))
                  : (int) slot);
      case Long.BYTES -> data.setLong(at, slot);
      default -> writeWide(column.type(), slot, slot >> 63, data, at);
    }
  }

  private static void writeWide(Type type, long low, long high, ArrowBuf data, long at) {
    if (type == ScalarType.UUID) {
      writePair(data, at, Long.reverseBytes(high ^ Long.MIN_VALUE), Long.reverseBytes(low));
    } else if (type == ScalarType.INTERVAL) {
      writePair(data, at, low, nanos(high));
    } else {
      writePair(data, at, low, high);
      if (type == ScalarType.HUGEINT) {
        writePair(data, at + 2 * Long.BYTES, high >> 63, high >> 63);
      }
    }
  }

  private static void writePair(ArrowBuf data, long at, long first, long second) {
    data.setLong(at, first);
    data.setLong(at + Long.BYTES, second);
  }

  private static long nanos(long micros) {
    try {
      return Math.multiplyExact(micros, NANOS_PER_MICRO);
    } catch (ArithmeticException e) {
      throw new TarnException(
          SqlState.DATETIME_OUT_OF_RANGE,
          "An interval's time part is too long for Arrow, which counts nanoseconds",
          e);
    }
  }
}
