package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.row.KeyBits;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Compares many rows with rows of a bound, for one thread. The columns on both sides are in
 * {@linkplain SlotForm#key comparable form}, and those of the bound are flat.
 *
 * <p>Each key is tested only on the rows that all earlier keys left undecided.
 */
final class KeyComparer {
  private final ColumnBuffer flat;
  private int[] undecided = {};
  private int undecidedCount;

  KeyComparer(Allocator memory) {
    flat = new ColumnBuffer(memory);
  }

  /** Says, for each row of a batch, which row of a bound it is compared with. */
  record Pairing(List<Column> bound, int[] boundRows) {}

  /**
   * Selects, in ascending order, the rows that sort before their bound.
   *
   * @param groupKeys how many of the first keys are group keys; a row that differs from its bound
   *     in one of them is always selected
   * @param keepTies whether a row that equals its bound is selected
   */
  int selectAhead(
      Batch batch,
      Pairing pairing,
      List<SortKey> keys,
      int groupKeys,
      boolean keepTies,
      int[] selected) {
    if (undecided.length < batch.size()) {
      undecided = new int[batch.size()];
    }
    undecidedCount = -1;
    int count = 0;
    for (int i = 0; i < keys.size() && undecidedCount != 0; i++) {
      SortKey key = keys.get(i);
      Column column = flat.flatten(batch.column(key.column()));
      Column bound = pairing.bound.get(key.column());
      if (i == 0) {
        start(column, bound, key, groupKeys == 0);
      }
      count = decide(column, bound, pairing.boundRows, key, i < groupKeys, selected, count);
    }
    if (keepTies) {
      System.arraycopy(undecided, 0, selected, count, undecidedCount);
      count += undecidedCount;
    }
    Arrays.sort(selected, 0, count);
    return count;
  }

  /**
   * Lists the rows that are undecided at first. If all rows have the same bound, a simple loop over
   * the first key rejects most of them here.
   */
  private void start(Column column, Column bound, SortKey key, boolean singleBound) {
    boolean plain =
        singleBound
            && column.layout().words() == 1
            && bound.layout() == column.layout()
            && !bound.isNull(0)
            && !(key.nullsFirst() && column.mayHaveNulls());
    if (plain) {
      long negativeInversion = column.layout() == Layout.DOUBLE ? Long.MAX_VALUE : 0;
      long inversion = key.descending() ? -1 : 0;
      long limit = ordered(Slots.getLong(bound.values(), 0), negativeInversion) ^ inversion;
      undecidedCount =
          selectUpTo(
              column.values(), column.size(), negativeInversion, inversion, limit, undecided);
    } else {
      undecidedCount = column.size();
      Arrays.setAll(undecided, row -> row);
    }
  }

  private static int selectUpTo(
      MemorySegment values,
      int size,
      long negativeInversion,
      long inversion,
      long limit,
      int[] rows) {
    int count = 0;
    for (int row = 0; row < size; row++) {
      if ((ordered(Slots.getLong(values, row), negativeInversion) ^ inversion) <= limit) {
        rows[count++] = row;
      }
    }
    return count;
  }

  private static long ordered(long word, long negativeInversion) {
    return word ^ ((word >> 63) & negativeInversion);
  }

  private int decide(
      Column column,
      Column bound,
      int[] boundRows,
      SortKey key,
      boolean isGroupKey,
      int[] selected,
      int start) {
    int count = start;
    int ties = 0;
    for (int i = 0; i < undecidedCount; i++) {
      int row = undecided[i];
      int order = compare(column, row, bound, boundRows[row], key);
      if (order == 0) {
        undecided[ties++] = row;
      } else if (order < 0 || isGroupKey) {
        selected[count++] = row;
      }
    }
    undecidedCount = ties;
    return count;
  }

  /** Compares two rows of flat columns by a key. */
  static int compare(Column left, int leftRow, Column right, int rightRow, SortKey key) {
    boolean leftIsNull = isNull(left, leftRow);
    boolean rightIsNull = isNull(right, rightRow);
    if (leftIsNull || rightIsNull) {
      int order = Boolean.compare(leftIsNull, rightIsNull);
      return key.nullsFirst() ? -order : order;
    }
    int order = compareValues(left, leftRow, right, rightRow);
    return key.descending() ? -order : order;
  }

  private static boolean isNull(Column column, int row) {
    MemorySegment validity = column.validity();
    return validity != null && !Bitmaps.get(validity, row);
  }

  private static int compareValues(Column left, int leftRow, Column right, int rightRow) {
    Layout layout = left.layout();
    if (layout == Layout.LONG && right.layout() == Layout.LONG) {
      return Long.compare(low(left, leftRow), low(right, rightRow));
    }
    if (layout == Layout.DOUBLE) {
      return Long.compare(
          KeyBits.ordered(low(left, leftRow)), KeyBits.ordered(low(right, rightRow)));
    }
    if (layout == Layout.VIEW) {
      return Views.compare(
          low(left, leftRow),
          high(left, leftRow),
          left.buffers(),
          low(right, rightRow),
          high(right, rightRow),
          right.buffers());
    }
    int order = Long.compare(high(left, leftRow), high(right, rightRow));
    return order != 0 ? order : Long.compareUnsigned(low(left, leftRow), low(right, rightRow));
  }

  private static long low(Column column, int row) {
    return Slots.getLong(column.values(), (long) row * column.layout().words());
  }

  private static long high(Column column, int row) {
    return column.layout() == Layout.LONG
        ? low(column, row) >> 63
        : Slots.high(column.values(), row);
  }
}
