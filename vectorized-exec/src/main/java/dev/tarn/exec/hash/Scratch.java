package dev.tarn.exec.hash;

import dev.tarn.api.column.Batch;
import java.util.stream.IntStream;

/** Arrays of one batch's size, which all the tables of one operator share on one thread. */
public final class Scratch {
  /** The numbers from zero up. Nobody writes to it. */
  @SuppressWarnings("MutablePublicArray")
  public static final int[] ASCENDING = IntStream.range(0, Batch.MAX_ROWS).toArray();

  public static final long BYTES_PER_ROW = (8 * Integer.BYTES) + Long.BYTES;

  /** The result of a look-up: each row's group. */
  final int[] groups;

  /** The rows that are looked up on behalf of the others, and their groups. */
  final int[] chosen;

  final int[] chosenGroups;

  /** What a shortcut knows of each row, and the rows that it could not place. */
  final int[] codes;

  final int[] missing;

  /** The rows that a probe added to the table, and those that it found there. */
  final int[] added;

  final int[] known;

  /** The places in a table of the rows in another array. */
  final int[] places;

  final long[] words;

  public Scratch(int batchSize) {
    groups = new int[batchSize];
    chosen = new int[batchSize];
    chosenGroups = new int[batchSize];
    codes = new int[batchSize];
    missing = new int[batchSize];
    added = new int[batchSize];
    known = new int[batchSize];
    places = new int[batchSize];
    words = new long[batchSize];
  }

  public int batchSize() {
    return groups.length;
  }
}
