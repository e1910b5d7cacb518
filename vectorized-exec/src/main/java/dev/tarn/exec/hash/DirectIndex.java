package dev.tarn.exec.hash;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.runtime.Inlining;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Caches group numbers in an array, for keys with few possible values. The array's index is a code
 * that combines the number that a {@link KeyCoder} gives each key column. Only the first row with
 * each code is looked up in the hash table.
 */
final class DirectIndex implements LookupShortcut {
  /** The largest number of codes, and so of entries in the array. */
  static final int LIMIT = 1 << 22;

  /**
   * The array is used only if it has at most this many codes, plus {@link #CODES_PER_ROW} for each
   * row seen so far. Clearing a larger one would cost more than it saves.
   */
  private static final int FREE_CODES = 1 << 14;

  private static final int CODES_PER_ROW = 8;
  private static final int EMPTY = -1;
  private static final int CHOSEN = -2;

  private final KeyCoder[] coders;
  private final LookupArrays scratch;
  private final Allocator memory;
  private MemorySegment groupOfCode = MemorySegment.NULL;
  private boolean stale = true;
  private long rowsSeen;
  private int size;
  private int missing;

  DirectIndex(int keys, LookupArrays scratch, Allocator memory) {
    this.scratch = scratch;
    this.memory = memory;
    coders = new KeyCoder[keys];
    Arrays.setAll(coders, _ -> new KeyCoder(memory));
  }

  /** The number of possible codes for the last batch, or zero if its keys could not be coded. */
  int size() {
    return size;
  }

  /** Whether codes stand for the same keys in all batches, so that a new code is a new key. */
  boolean hasStableCodes() {
    return Arrays.stream(coders).allMatch(KeyCoder::isRange);
  }

  /** Forgets the groups. */
  void clear() {
    stale = true;
  }

  @Override
  public int chooseRows(Column[] keys, int count) {
    return Inlining.apart(() -> chooseByCode(keys, count));
  }

  private int chooseByCode(Column[] keys, int count) {
    Column[] numbered = keys.clone();
    size = adaptTo(numbered, count);
    if (size == 0) {
      return NOT_APPLICABLE;
    }
    if (stale) {
      groupOfCode = memory.ensure(groupOfCode, (long) size * Integer.BYTES, 0);
      groupOfCode.asSlice(0, (long) size * Integer.BYTES).fill((byte) EMPTY);
      stale = false;
    }
    Arrays.fill(scratch.codes, 0, count, 0);
    for (int i = 0; i < coders.length; i++) {
      coders[i].number(numbered[i], count, scratch.codes);
    }
    boolean complete = load(groupOfCode, scratch.codes, count, scratch.groups);
    missing = complete ? 0 : listMissing(scratch.groups, count, scratch.missing);
    return chooseFirsts(groupOfCode, scratch.codes, scratch.missing, missing, scratch.chosen);
  }

  @Override
  public void assignGroups(int chosen, int count) {
    int[] codes = scratch.codes;
    for (int i = 0; i < chosen; i++) {
      Slots.setInt(groupOfCode, codes[scratch.chosen[i]], scratch.chosenGroups[i]);
    }
    for (int i = 0; i < missing; i++) {
      int row = scratch.missing[i];
      scratch.groups[row] = Slots.getInt(groupOfCode, codes[row]);
    }
  }

  /**
   * Adapts the coders to a batch. Returns the number of possible codes, or zero if the keys cannot
   * be coded or need too many codes.
   */
  private int adaptTo(Column[] keys, int count) {
    long codes = 1;
    for (int i = 0; i < coders.length && codes <= LIMIT; i++) {
      switch (coders[i].adaptTo(keys, i, count)) {
        case NONE -> {}
        case WIDER_RANGE -> stale = true;
        case OTHER_DICTIONARY -> {
          stale = true;
          rowsSeen = 0;
        }
        case NOT_APPLICABLE -> {
          return 0;
        }
      }
      codes *= coders[i].size();
    }
    rowsSeen += count;
    return codes <= Math.min(LIMIT, FREE_CODES + (CODES_PER_ROW * rowsSeen)) ? (int) codes : 0;
  }

  private static boolean load(MemorySegment groupOfCode, int[] codes, int count, int[] groups) {
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int group = Slots.getInt(groupOfCode, codes[row]);
      groups[row] = group;
      signs |= group;
    }
    return signs >= 0;
  }

  private static int listMissing(int[] groups, int count, int[] missing) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      missing[found] = row;
      found += groups[row] >>> 31;
    }
    return found;
  }

  private static int chooseFirsts(
      MemorySegment groupOfCode, int[] codes, int[] rows, int count, int[] chosen) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      int code = codes[rows[i]];
      chosen[found] = rows[i];
      found += Slots.getInt(groupOfCode, code) - CHOSEN;
      Slots.setInt(groupOfCode, code, CHOSEN);
    }
    return found;
  }
}
