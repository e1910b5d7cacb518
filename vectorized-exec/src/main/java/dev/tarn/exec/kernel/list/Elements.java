package dev.tarn.exec.kernel.list;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.exec.kernel.Row;

/** The elements of one list, as a run of rows in a flat column. */
public record Elements(Column column, int offset, int size) {
  /** The elements of a list argument, or the entries of a map. NULL has none. */
  public static Elements of(Row row, int argument) {
    return of(row.column(argument), row.slot(argument));
  }

  /** The elements in a slot of a flat or constant column. NULL has none. */
  public static Elements of(Column lists, int slot) {
    long list = lists.isNull(slot) ? 0 : Slots.getLong(lists.values(), slot);
    return new Elements(
        lists.children().getFirst(), Slots.listOffset(list), Slots.listLength(list));
  }

  /** The same run in one field of these structs, such as the keys of a map. */
  public Elements field(int index) {
    return new Elements(column.children().get(index), offset, size);
  }

  /** From one position to another, both included, counted from 1 or if negative from the end. */
  public Elements slice(long from, long to) {
    int start = Math.clamp(from < 0 ? size + from : from - 1, 0, size);
    int end = Math.clamp(to < 0 ? size + to + 1 : to, start, size);
    return new Elements(column, offset + start, end - start);
  }

  public boolean isNull(int index) {
    return column.isNull(offset + index);
  }

  /** Compares an element with a slot of a flat or constant column. NULL is the largest value. */
  public int compare(int index, Column other, int slot) {
    return SlotOrder.compare(column, offset + index, other, slot);
  }

  public int compare(int index, Elements others, int otherIndex) {
    return compare(index, others.column, others.offset + otherIndex);
  }

  /** The first element from an index on that equals an argument, NULL included, or -1. */
  public int indexOf(Row row, int argument, int from) {
    for (int i = from; i < size; i++) {
      if (compare(i, row.column(argument), row.slot(argument)) == 0) {
        return i;
      }
    }
    return -1;
  }

  /** Appends an element, or NULL if there is none at that index. */
  public void copy(long index, ColumnBuilder target) {
    if (index < 0 || index >= size) {
      target.appendNull();
    } else {
      target.append(column, offset + (int) index);
    }
  }

  public void copyAll(ColumnBuilder target) {
    for (int i = 0; i < size; i++) {
      copy(i, target);
    }
  }
}
