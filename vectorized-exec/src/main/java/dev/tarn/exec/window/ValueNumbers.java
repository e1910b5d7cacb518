package dev.tarn.exec.window;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.sort.RowOrder;
import java.lang.foreign.MemorySegment;

/** Numbers the different values of some arguments from 0, in ascending order. */
final class ValueNumbers {
  private final MemorySegment numbers;
  private final MemorySegment examples;
  private final int count;

  ValueNumbers(AggregateArguments arguments, Allocator memory) {
    RowOrder order = arguments.sort();
    numbers = memory.allocate((long) arguments.count() * Integer.BYTES);
    examples = memory.allocate((long) arguments.count() * Integer.BYTES);
    int number = -1;
    for (int position = 0; position < arguments.count(); position++) {
      memory.checkCancelledAt(position);
      if (order.boundary(position) != RowOrder.TIE) {
        Slots.setInt(examples, ++number, order.row(position));
      }
      Slots.setInt(numbers, order.row(position), number);
    }
    count = number + 1;
    order.free(memory);
  }

  int count() {
    return count;
  }

  /** The number of the value at a rank. */
  int of(int rank) {
    return Slots.getInt(numbers, rank);
  }

  /** A rank that has the value with a number. */
  int example(int number) {
    return Slots.getInt(examples, number);
  }
}
