package dev.tarn.exec.aggregate.state;

import dev.tarn.exec.hash.LookupArrays;
import java.util.Arrays;

/** The rows of a batch, listed group by group. For batches with few groups. */
public final class RowsByGroup {
  public static final int MAX_GROUPS = 8;

  private final int spacing;
  private final int[] ends = new int[MAX_GROUPS];
  private int[] lists = {};
  private int count;

  public RowsByGroup(int batchSize) {
    // The extra cache line keeps the lists from all mapping to the same sets of the CPU cache.
    spacing = batchSize + 16;
  }

  /** Lists the rows of groups numbered below {@code groupCount}. */
  public void split(int[] groups, int rows, int groupCount) {
    count = groupCount;
    if (isOneGroup()) {
      ends[0] = rows;
      return;
    }
    if (lists.length < groupCount * spacing) {
      lists = new int[groupCount * spacing];
    }
    Arrays.setAll(ends, this::start);
    distribute(groups, rows, ends, lists);
  }

  /** Whether all rows are in group 0. */
  boolean isOneGroup() {
    return count == 1;
  }

  int count() {
    return count;
  }

  /** The row numbers. Those of a group are between its {@link #start} and its {@link #end}. */
  int[] rows() {
    return isOneGroup() ? LookupArrays.ASCENDING : lists;
  }

  int start(int group) {
    return group * spacing;
  }

  int end(int group) {
    return ends[group];
  }

  int size(int group) {
    return end(group) - start(group);
  }

  private static void distribute(int[] groups, int rows, int[] ends, int[] lists) {
    for (int row = 0; row < rows; row++) {
      lists[ends[groups[row]]++] = row;
    }
  }
}
