package dev.tarn.exec.kernel.list;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Int128;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Orders single values of any type, for the functions that look inside lists. */
final class SlotOrder {
  private SlotOrder() {}

  /** Compares slots of flat or constant columns of one type. NULL is above all values. */
  static int compare(Column left, int i, Column right, int j) {
    if (left.isNull(i) || right.isNull(j)) {
      return Boolean.compare(left.isNull(i), right.isNull(j));
    }
    MemorySegment a = left.values();
    MemorySegment b = right.values();
    return switch (left.type().layout()) {
      case LONG -> Long.compare(Slots.getLong(a, i), Slots.getLong(b, j));
      case DOUBLE -> Double.compare(Slots.getDouble(a, i) + 0.0, Slots.getDouble(b, j) + 0.0);
      case INT128 ->
          compareWide(left.type(), new Int128().load(left, i), new Int128().load(right, j));
      case VIEW ->
          Views.compare(
              Slots.low(a, i),
              Slots.high(a, i),
              left.buffers(),
              Slots.low(b, j),
              Slots.high(b, j),
              right.buffers());
      case LIST -> compareLists(Elements.of(left, i), Elements.of(right, j));
      case STRUCT -> compareStructs(left.children(), i, right.children(), j);
    };
  }

  private static int compareWide(Type type, Int128 left, Int128 right) {
    if (type == ScalarType.INTERVAL) {
      return Interval.ofWords(left.low(), left.high())
          .compareTo(Interval.ofWords(right.low(), right.high()));
    }
    int order = Long.compare(left.high(), right.high());
    return order != 0 ? order : Long.compareUnsigned(left.low(), right.low());
  }

  private static int compareLists(Elements left, Elements right) {
    int order = 0;
    for (int i = 0; order == 0 && i < Math.min(left.size(), right.size()); i++) {
      order = left.compare(i, right, i);
    }
    return order != 0 ? order : Integer.compare(left.size(), right.size());
  }

  private static int compareStructs(List<Column> left, int i, List<Column> right, int j) {
    int order = 0;
    for (int field = 0; order == 0 && field < left.size(); field++) {
      order = compare(left.get(field), i, right.get(field), j);
    }
    return order;
  }
}
