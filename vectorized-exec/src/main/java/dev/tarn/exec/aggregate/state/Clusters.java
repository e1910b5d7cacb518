package dev.tarn.exec.aggregate.state;

import dev.tarn.exec.hash.Scratch;
import java.util.Arrays;

/** The rows of a batch, listed group by group. For batches with few groups. */
public final class Clusters {
  public static final int MAX_GROUPS = 8;

  private final int spacing;
  private final int[] ends = new int[MAX_GROUPS];
  private int[] lists = {};
  private int count;

  public Clusters(int batchSize) {
    // One cache line more, or all lists would compete for the same sets of the cache.
    spacing = batchSize + 16;
  }

  /** Lists the rows of groups numbered below {@code groupCount}. */
  public void split(int[] groups, int rows, int groupCount) {
    count = groupCount;
    if (isWhole()) {
      ends[0] = rows;
      return;
    }
    if (lists.length < groupCount * spacing) {
      lists = new int[groupCount * spacing];
    }
    Arrays.setAll(ends, this::start);
    distribute(groups, rows, ends, lists);
  }

  /** Whether all rows are in cluster 0. */
  boolean isWhole() {
    return count == 1;
  }

  int count() {
    return count;
  }

  /** The rows of each cluster, between its {@link #start} and {@link #end}. */
  int[] rows() {
    return isWhole() ? Scratch.ASCENDING : lists;
  }

  int start(int cluster) {
    return cluster * spacing;
  }

  int end(int cluster) {
    return ends[cluster];
  }

  int size(int cluster) {
    return end(cluster) - start(cluster);
  }

  private static void distribute(int[] groups, int rows, int[] ends, int[] lists) {
    for (int row = 0; row < rows; row++) {
      lists[ends[groups[row]]++] = row;
    }
  }
}
