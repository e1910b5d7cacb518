package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;

/**
 * The words of a state that hold one slot. Beside a string they hold the room that it may grow in,
 * so a state whose string is replaced many times takes no more than twice the longest.
 *
 * @param word where the cell starts in its state
 */
record Cell(Layout layout, int word) {
  private static final int ROOM = 2;
  private static final int ROOM_BYTES = 3;

  static Cell of(Type type, int word) {
    return new Cell(SlotForm.slotType(type).layout(), word);
  }

  /** The first word after the cell. */
  int end() {
    return word + (layout == Layout.VIEW ? ROOM_BYTES + 1 : layout.words());
  }

  /** Stores a row of flat slots. */
  void store(States states, int state, Column slots, int row, StateHeap.Writer heap) {
    if (layout.words() == 1) {
      states.set(state, word, Slots.getLong(slots.values(), row));
      return;
    }
    long low = Slots.low(slots.values(), row);
    long high = Slots.high(slots.values(), row);
    if (layout == Layout.VIEW && (int) low > Views.MAX_INLINE) {
      high = keep(states, state, (int) low, high, slots.buffers(), heap);
    }
    states.set(state, word, low);
    states.set(state, word + 1, high);
  }

  /** Takes another state's value. A string stays in that state's room. */
  void copy(States source, int from, States target, int to) {
    for (int i = word; i < word + layout.words(); i++) {
      target.set(to, i, source.get(from, i));
    }
  }

  /** Orders a row of {@link OrderKeys} and the key in a state. */
  int compare(Column keys, int row, States states, int state, StateHeap.Writer heap) {
    long low = states.get(state, word);
    return layout.words() == 1
        ? Long.compare(Slots.getLong(keys.values(), row), low)
        : OrderKeys.comparePair(keys, row, low, states.get(state, word + 1), heap.buffers());
  }

  /** Orders the keys in two states. */
  int compare(States left, int leftState, States right, int rightState, StateHeap.Writer heap) {
    if (layout.words() == 1) {
      return Long.compare(left.get(leftState, word), right.get(rightState, word));
    }
    return OrderKeys.comparePairs(
        layout,
        left.get(leftState, word),
        left.get(leftState, word + 1),
        heap.buffers(),
        right.get(rightState, word),
        right.get(rightState, word + 1),
        heap.buffers());
  }

  /** Reads the values of a type, which are NULL where the word {@code flag} is zero. */
  Finisher finisher(Type type, int flag, Workspace workspace) {
    ColumnBuffer buffer = new ColumnBuffer(workspace.memory());
    SlotForm form = new SlotForm(type, workspace.memory());
    int words = layout.words();
    return (states, first, count) -> {
      MemorySegment values = buffer.values(layout, count);
      for (int part = 0; part < words; part++) {
        for (int i = 0; i < count; i++) {
          Slots.setLong(values, ((long) i * words) + part, states.get(first + i, word + part));
        }
      }
      MemorySegment validity = Results.validity(states.shift(flag), first, count, buffer);
      MemorySegment[] strings = workspace.heap().buffers();
      return form.unpack(
          Column.flat(SlotForm.slotType(type), layout, count, values, validity, strings));
    };
  }

  private long keep(
      States states,
      int state,
      int length,
      long reference,
      MemorySegment[] buffers,
      StateHeap.Writer heap) {
    long bytes = states.get(state, word + ROOM_BYTES);
    if (length > bytes) {
      bytes = Math.max(length, 2 * bytes);
      states.set(state, word + ROOM, heap.take(bytes));
      states.set(state, word + ROOM_BYTES, bytes);
    }
    long room = states.get(state, word + ROOM);
    MemorySegment.copy(
        buffers[(int) reference],
        StateHeap.offset(reference),
        heap.buffer(room),
        StateHeap.offset(room),
        length);
    return room;
  }
}
