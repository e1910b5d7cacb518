package dev.tarn.exec.kernel.list;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.runtime.memory.HeapCharge;
import java.util.BitSet;

/** The elements of a list in ascending order, with NULLs last. Equal ones keep their order. */
public final class SortedElements {
  private static final long BYTES_PER_ELEMENT = (2 * Integer.BYTES) + 1;

  private final Elements elements;
  private final int[] order;

  public SortedElements(Elements elements, HeapCharge heap) {
    heap.add(BYTES_PER_ELEMENT * elements.size());
    this.elements = elements;
    order = new int[elements.size()];
    Selections.all(order.length, order);
    sort(order.clone(), order, 0, order.length);
  }

  /** Merge sort into {@code target}. Both arrays start with the same indexes. */
  private void sort(int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    TarnException.throwIfInterrupted();
    int middle = (from + to) >>> 1;
    sort(target, source, from, middle);
    sort(target, source, middle, to);
    for (int at = from, left = from, right = middle; at < to; at++) {
      boolean takesLeft =
          right == to
              || (left < middle && elements.compare(source[left], elements, source[right]) <= 0);
      target[at] = takesLeft ? source[left++] : source[right++];
    }
  }

  /** Appends the elements, with the NULLs at either end. */
  public void copyAll(boolean descending, boolean nullsFirst, ColumnBuilder target) {
    int values = order.length;
    while (values > 0 && elements.isNull(order[values - 1])) {
      values--;
    }
    int skipped = nullsFirst ? order.length - values : 0;
    for (int i = 0; i < order.length; i++) {
      int rank = i - skipped;
      elements.copy(
          rank < 0 || rank >= values ? -1 : order[descending ? values - 1 - rank : rank], target);
    }
  }

  /** The indexes of the first of each value other than NULL. */
  public BitSet distinct() {
    BitSet firsts = new BitSet();
    for (int rank = 0; rank < order.length && !elements.isNull(order[rank]); rank++) {
      firsts.set(
          order[rank], rank == 0 || elements.compare(order[rank], elements, order[rank - 1]) != 0);
    }
    return firsts;
  }

  /** How many elements of another list, other than NULLs, are in this one. */
  public int countCommon(Elements others) {
    int count = 0;
    for (int i = 0; i < others.size(); i++) {
      TarnException.throwIfInterrupted();
      count += !others.isNull(i) && contains(others, i) ? 1 : 0;
    }
    return count;
  }

  private boolean contains(Elements others, int index) {
    for (int low = 0, high = order.length; low < high; ) {
      int middle = (low + high) >>> 1;
      int comparison = elements.compare(order[middle], others, index);
      if (comparison == 0) {
        return true;
      } else if (comparison < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }
}
