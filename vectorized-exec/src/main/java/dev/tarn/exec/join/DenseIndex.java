package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.runtime.OperatorContext;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Indexes one integer key by its rank in a {@link KeyBitmap}, so keys are neither hashed nor
 * compared. If the keys are unique, each row is simply stored at its key's rank. Probing with keys
 * that are close together then reads memory sequentially.
 */
final class DenseIndex implements JoinIndex {
  private static final VarHandle HEAD = ValueLayout.JAVA_INT.varHandle();

  private final KeyBitmap bitmap;

  /** For each word of the bitmap, the number of keys before it. */
  private final MemorySegment ranks;

  private final int distinct;

  /** For each rank, the link to its first row. Unused if keys are unique. */
  private final MemorySegment heads;

  private final @Nullable RowChains chains;
  private final AtomicInteger nullRows = new AtomicInteger();

  /** Makes an index for {@code rows} rows, of which {@code keyed} have a key. */
  DenseIndex(KeyBitmap bitmap, int keyed, int rows, Allocator memory) {
    this.bitmap = bitmap;
    ranks = memory.allocate((long) bitmap.wordCount() * Integer.BYTES);
    distinct = countKeys(bitmap.words, bitmap.wordCount(), ranks);
    boolean unique = distinct == keyed;
    heads = unique ? MemorySegment.NULL : memory.allocateZeroed((long) distinct * Integer.BYTES);
    chains = unique ? null : new RowChains(rows, memory);
  }

  /** An index that says only whether a key is there, for a join that reads no build row. */
  static JoinIndex ofKeysAlone(KeyBitmap bitmap) {
    return _ ->
        new Lookup() {
          @Override
          public void first(Batch keys, RowPairs candidates) {
            candidates.count = bitmap.select(keys.column(0), candidates.probe);
          }

          @Override
          public void advance(RowPairs candidates) {
            candidates.count = 0;
          }
        };
  }

  /**
   * Adds rows that are numbered from {@code firstRow}, and fills {@code positions} with where to
   * store them.
   *
   * @param scratch room for a batch of pairs
   */
  void add(Column keys, int firstRow, int[] positions, RowPairs scratch) {
    int size = keys.size();
    System.arraycopy(RowPairs.IN_ORDER, 0, scratch.probe, 0, size);
    int keyed = RowPairs.keepValid(keys.validity(), scratch.probe, size);
    rank(keys.values(), scratch.probe, keyed, scratch.build);
    if (chains != null) {
      for (int row = 0; row < size; row++) {
        positions[row] = firstRow + row;
      }
      link(chains, scratch.probe, scratch.build, keyed, firstRow);
    } else if (keyed == size) {
      System.arraycopy(scratch.build, 0, positions, 0, size);
    } else {
      int nextFree = distinct + nullRows.getAndAdd(size - keyed);
      for (int row = 0, ranked = 0; row < size; row++) {
        positions[row] = keys.isNull(row) ? nextFree++ : scratch.build[ranked++];
      }
    }
  }

  @Override
  public Lookup newLookup(OperatorContext context) {
    return new Lookup() {
      @Override
      public void first(Batch keys, RowPairs candidates) {
        candidates.count = bitmap.select(keys.column(0), candidates.probe);
        rank(keys.column(0).values(), candidates.probe, candidates.count, candidates.build);
        if (chains != null) {
          findHeads(heads, candidates.build, candidates.count);
        }
      }

      @Override
      public void advance(RowPairs candidates) {
        if (chains == null) {
          candidates.count = 0;
        } else {
          chains.advance(candidates);
        }
      }
    };
  }

  private void link(RowChains links, int[] rows, int[] keyRanks, int count, int firstRow) {
    for (int i = 0; i < count; i++) {
      int position = firstRow + rows[i];
      links.link(
          position, (int) HEAD.getAndSet(heads, (long) keyRanks[i] * Integer.BYTES, position + 1));
    }
  }

  private void rank(MemorySegment keys, int[] rows, int count, int[] found) {
    if (distinct == bitmap.span) {
      subtract(keys, rows, count, bitmap.min, found);
    } else {
      countLower(keys, rows, count, bitmap.min, bitmap.words, ranks, found);
    }
  }

  private static void subtract(MemorySegment keys, int[] rows, int count, long min, int[] found) {
    for (int i = 0; i < count; i++) {
      found[i] = (int) (Slots.getLong(keys, rows[i]) - min);
    }
  }

  private static void countLower(
      MemorySegment keys,
      int[] rows,
      int count,
      long min,
      MemorySegment words,
      MemorySegment ranks,
      int[] found) {
    for (int i = 0; i < count; i++) {
      long bit = Slots.getLong(keys, rows[i]) - min;
      long lower = Slots.getLong(words, bit >>> 6) & ((1L << bit) - 1);
      found[i] = Slots.getInt(ranks, bit >>> 6) + Long.bitCount(lower);
    }
  }

  private static void findHeads(MemorySegment heads, int[] found, int count) {
    for (int i = 0; i < count; i++) {
      found[i] = Slots.getInt(heads, found[i]) - 1;
    }
  }

  private static int countKeys(MemorySegment words, int wordCount, MemorySegment ranks) {
    int total = 0;
    for (int word = 0; word < wordCount; word++) {
      Slots.setInt(ranks, word, total);
      total += Long.bitCount(Slots.getLong(words, word));
    }
    return total;
  }
}
