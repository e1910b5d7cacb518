package dev.tarn.exec.hash;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.runtime.Inlining;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Remembers groups in an array, at a code made of each key's number on its {@link KeyAxis}. Only
 * the first row with a code is looked up.
 */
final class DirectIndex implements Shortcut {
  /** The most codes. */
  static final int LIMIT = 1 << 22;

  /** An array is worth clearing if it has no more codes than this, and some for each row so far. */
  private static final int FREE_CODES = 1 << 14;

  private static final int CODES_PER_ROW = 8;
  private static final int EMPTY = -1;
  private static final int CHOSEN = -2;

  private final KeyAxis[] axes;
  private final Scratch scratch;
  private final Allocator memory;
  private MemorySegment groupOfCode = MemorySegment.NULL;
  private boolean stale = true;
  private long rowsSeen;
  private int size;
  private int missing;

  DirectIndex(int keys, Scratch scratch, Allocator memory) {
    this.scratch = scratch;
    this.memory = memory;
    axes = new KeyAxis[keys];
    Arrays.setAll(axes, _ -> new KeyAxis(memory));
  }

  /** How many codes the last batch could have had, or zero if it did not suit. */
  int size() {
    return size;
  }

  /** Whether codes stand for the same keys in all batches, so that a new code is a new key. */
  boolean isLasting() {
    return Arrays.stream(axes).allMatch(KeyAxis::isRange);
  }

  /** Forgets the groups. */
  void clear() {
    stale = true;
  }

  @Override
  public int choose(Column[] keys, int count) {
    return Inlining.apart(() -> chooseByCode(keys, count));
  }

  private int chooseByCode(Column[] keys, int count) {
    Column[] numbered = keys.clone();
    size = cover(numbered, count);
    if (size == 0) {
      return UNFIT;
    }
    if (stale) {
      groupOfCode = memory.ensure(groupOfCode, (long) size * Integer.BYTES, 0);
      groupOfCode.asSlice(0, (long) size * Integer.BYTES).fill((byte) EMPTY);
      stale = false;
    }
    Arrays.fill(scratch.codes, 0, count, 0);
    for (int i = 0; i < axes.length; i++) {
      axes[i].number(numbered[i], count, scratch.codes);
    }
    boolean complete = load(groupOfCode, scratch.codes, count, scratch.groups);
    missing = complete ? 0 : listMissing(scratch.groups, count, scratch.missing);
    return chooseFirsts(groupOfCode, scratch.codes, scratch.missing, missing, scratch.chosen);
  }

  @Override
  public void spread(int chosen, int count) {
    int[] codes = scratch.codes;
    for (int i = 0; i < chosen; i++) {
      Slots.setInt(groupOfCode, codes[scratch.chosen[i]], scratch.chosenGroups[i]);
    }
    for (int i = 0; i < missing; i++) {
      int row = scratch.missing[i];
      scratch.groups[row] = Slots.getInt(groupOfCode, codes[row]);
    }
  }

  /** The number of codes for these keys, or zero if they have none or too many. */
  private int cover(Column[] keys, int count) {
    long codes = 1;
    for (int i = 0; i < axes.length && codes <= LIMIT; i++) {
      switch (axes[i].cover(keys, i, count)) {
        case NONE -> {}
        case WIDER_RANGE -> stale = true;
        case OTHER_DICTIONARY -> {
          stale = true;
          rowsSeen = 0;
        }
        case UNFIT -> {
          return 0;
        }
      }
      codes *= axes[i].size();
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
