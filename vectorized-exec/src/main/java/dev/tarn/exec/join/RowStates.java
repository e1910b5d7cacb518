package dev.tarn.exec.join;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Records whether each row has found a match, and selects the rows that the join outputs without a
 * partner.
 */
final class RowStates {
  static final byte UNMATCHED = 0;
  static final byte MATCHED = 1;

  /** No match, but a NULL in an IN key might have been one. */
  static final byte UNKNOWN = 2;

  /** Left out of the current search. */
  static final byte SKIPPED = 3;

  final byte[] states;
  final int[] selected;
  private final JoinKind kind;
  private final ColumnBuffer marks;

  RowStates(JoinKind kind, OperatorContext context) {
    this.kind = kind;
    states = new byte[context.batchSize()];
    selected = new int[context.batchSize()];
    marks = new ColumnBuffer(context.memory());
  }

  /** Finds the rows that are put out on their own, once all their pairs have been seen. */
  int select(int size) {
    if (kind == JoinKind.MARK) {
      System.arraycopy(RowPairs.IN_ORDER, 0, selected, 0, size);
      return size;
    }
    int wanted = kind == JoinKind.SEMI ? MATCHED : UNMATCHED;
    int count = 0;
    for (int row = 0; row < size; row++) {
      selected[count] = row;
      count += ((states[row] ^ wanted) - 1) >>> 31;
    }
    return count;
  }

  /** The states as the boolean column of a MARK join, or null for other kinds. */
  @Nullable Column mark(int size) {
    if (kind != JoinKind.MARK) {
      return null;
    }
    MemorySegment values = marks.values(Layout.LONG, size);
    MemorySegment validity = marks.validity(size);
    Bitmaps.fill(validity, size, true);
    for (int row = 0; row < size; row++) {
      Slots.setLong(values, row, states[row] & MATCHED);
      if (states[row] == UNKNOWN) {
        Bitmaps.clear(validity, row);
      }
    }
    return Column.flat(
        ScalarType.BOOLEAN,
        Layout.LONG,
        size,
        values,
        Bitmaps.count(validity, size) == size ? null : validity);
  }
}
