package dev.tarn.exec.hash;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.runtime.memory.MemoryAccount;
import java.lang.foreign.MemorySegment;
import java.util.function.IntPredicate;

/**
 * The slots of a hash table with linear probing. A slot has 32 bits: the number of a row plus one,
 * and above it as many bits of the row's hash as fit, called the salt. A probe compares the salt,
 * so it does not have to read any row.
 */
final class GroupIndex {
  private static final int MIN_SLOTS = 64;
  private static final int MAX_ROWS = 1 << 29;

  /**
   * Up to this many slots fit the CPU cache, and are kept at most a quarter full. Larger tables are
   * at most half full.
   */
  private static final int CACHED_SLOTS = 1 << 18;

  /** Up to this many slots fit the level 1 cache, and need no prefetching. */
  private static final int NEAR_SLOTS = 1 << 13;

  private final Allocator memory;
  private MemorySegment slots = MemorySegment.NULL;
  private int mask = -1;

  GroupIndex(Allocator memory) {
    this.memory = memory;
  }

  /** Forgets all rows. */
  void clear() {
    MemoryAccount.of(memory).fill(slots, (mask + 1L) * Integer.BYTES, (byte) 0);
  }

  /** Makes room for {@code more} rows beside the first {@code size} of {@code rows}. */
  void reserve(Rows rows, int size, int more) {
    long total = (long) size + more;
    long wanted = Math.max(MIN_SLOTS, Math.max(2 * total, Math.min(4 * total, CACHED_SLOTS)));
    if (wanted <= mask + 1L) {
      return;
    }
    if (total > MAX_ROWS) {
      throw new TarnException(SqlState.LIMIT_EXCEEDED, "A hash table would exceed 2^29 groups");
    }
    mask = (int) (2 * Long.highestOneBit(wanted - 1)) - 1;
    slots = memory.ensure(slots, (mask + 1L) * Integer.BYTES, 0);
    clear();
    for (int row = 0; row < size; row++) {
      memory.checkCancelledAt(row);
      add(rows.get(row, 0), row);
    }
  }

  /**
   * Gives each key the first group with the same hash bits, or else a new one, numbered from {@code
   * size}. Lists the keys of both kinds, and returns how many are new.
   */
  int probe(Rows keys, int count, int size, int[] groups, int[] added, int[] known) {
    if (mask >= NEAR_SLOTS) {
      prefetch(keys, count, slots, mask, groups);
    }
    return probe(keys, count, slots, mask, size, groups, added, known);
  }

  /** Loads every first slot in a loop with no branch, so that the cache misses overlap. */
  private static void prefetch(Rows keys, int count, MemorySegment slots, int mask, int[] loaded) {
    for (int row = 0; row < count; row++) {
      loaded[row] = Slots.getInt(slots, firstSlot(keys.get(row, 0), mask));
    }
  }

  private static int probe(
      Rows keys,
      int count,
      MemorySegment slots,
      int mask,
      int size,
      int[] groups,
      int[] added,
      int[] known) {
    int addedCount = 0;
    for (int row = 0; row < count; row++) {
      long hash = keys.get(row, 0);
      int salt = salt(hash, mask);
      int slot = firstSlot(hash, mask);
      int entry = Slots.getInt(slots, slot);
      // A single branch tests whether the slot is taken by another hash. A separate branch for an
      // empty slot would often be mispredicted.
      while ((long) entry * ((entry ^ salt) & ~mask) != 0) {
        slot = (slot + 1) & mask;
        entry = Slots.getInt(slots, slot);
      }
      int isNew = ((entry & mask) - 1) >>> 31;
      entry |= -isNew & (salt | (size + addedCount + 1));
      Slots.setInt(slots, slot, entry);
      groups[row] = (entry & mask) - 1;
      added[addedCount] = row;
      known[row - addedCount] = row;
      addedCount += isNew;
    }
    return addedCount;
  }

  /** The group with this hash that passes a test, or -1. */
  int find(long hash, IntPredicate matches) {
    for (int slot = firstSlot(hash, mask); ; slot = (slot + 1) & mask) {
      int entry = Slots.getInt(slots, slot);
      int group = (entry & mask) - 1;
      if (entry == 0 || ((entry & ~mask) == salt(hash, mask) && matches.test(group))) {
        return group;
      }
    }
  }

  void add(long hash, int group) {
    int slot = firstSlot(hash, mask);
    while (Slots.getInt(slots, slot) != 0) {
      slot = (slot + 1) & mask;
    }
    Slots.setInt(slots, slot, salt(hash, mask) | (group + 1));
  }

  private static int firstSlot(long hash, int mask) {
    return (int) (hash >>> RowLayout.SPARE_BITS) & mask;
  }

  /** The hash bits just below those that choose the partition. */
  private static int salt(long hash, int mask) {
    return (int) (hash >>> (Integer.SIZE - PartitionedBlock.BITS)) & ~mask;
  }
}
