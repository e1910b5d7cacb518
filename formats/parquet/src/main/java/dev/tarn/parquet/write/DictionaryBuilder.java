package dev.tarn.parquet.write;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.StringHeap;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.HeapCharge;
import dev.tarn.runtime.memory.HeapSize;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values of a column chunk, numbered in order of appearance. Values are compared by
 * their bits.
 */
final class DictionaryBuilder {
  /** With this limit, indexes still fit 16 bits after one more batch has been added. */
  static final int MAX_ENTRIES = 1 << 15;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final char UNKNOWN = Character.MAX_VALUE;

  private final Type type;
  private final Allocator memory;
  private final StringHeap strings;
  private final HeapCharge charge;
  private MemorySegment entries = MemorySegment.NULL;

  /**
   * The hash table. A cell has the hash in its upper half and the entry's index plus one in its
   * lower half. Zero means empty.
   */
  private MemorySegment table = MemorySegment.NULL;

  private int mask;
  private int size;
  private long stringBytes;
  private @Nullable Column translated;
  private char[] translation = {};

  DictionaryBuilder(Type type, Allocator memory) {
    this.type = type;
    this.memory = memory;
    strings = new StringHeap(memory);
    charge = new HeapCharge(memory);
    grow();
  }

  int size() {
    return size;
  }

  /** The bytes of the strings that are too long for their views. */
  long stringBytes() {
    return stringBytes;
  }

  Column entries() {
    return Column.flat(type, type.layout(), size, entries, null, strings.buffers());
  }

  /** Finds or adds each value, and says whether the indexes fit their 16 bits. */
  boolean indexAll(ValueSelection values, char[] indexes) {
    Column base = values.base();
    int[] slots = values.slots();
    if (values.repeats() && base.size() <= MAX_ENTRIES) {
      translate(base, slots, values.count(), indexes);
    } else if (type.layout().words() == 1) {
      indexWords(base.values(), slots, values.count(), indexes);
    } else {
      for (int i = 0; i < values.count(); i++) {
        indexes[i] = (char) indexOfPair(base, slots[i]);
      }
    }
    return size < UNKNOWN;
  }

  /** Looks up each entry of the input's own dictionary only once. */
  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private void translate(Column source, int[] slots, int count, char[] indexes) {
    if (source != translated) {
      translated = source;
      if (translation.length < source.size()) {
        charge.cover(HeapSize.charArray(source.size()));
        translation = new char[source.size()];
      }
      Arrays.fill(translation, 0, source.size(), UNKNOWN);
    }
    char[] known = translation;
    for (int i = 0; i < count; i++) {
      int slot = slots[i];
      if (known[slot] == UNKNOWN) {
        known[slot] =
            (char)
                (type.layout().words() == 1
                    ? indexOfWord(Slots.getLong(source.values(), slot))
                    : indexOfPair(source, slot));
      }
      indexes[i] = known[slot];
    }
  }

  private void indexWords(MemorySegment source, int[] slots, int count, char[] indexes) {
    for (int i = 0; i < count; i++) {
      indexes[i] = (char) indexOfWord(Slots.getLong(source, slots[i]));
    }
  }

  private int indexOfWord(long word) {
    int hash = (int) (mix(word) >>> 32);
    for (int place = hash & mask; ; place = (place + 1) & mask) {
      int index = (int) Slots.getLong(table, place) - 1;
      if (index < 0) {
        Slots.setLong(entries, size, word);
        return add(place, hash);
      }
      if (Slots.getLong(entries, index) == word) {
        return index;
      }
    }
  }

  private int indexOfPair(Column source, int slot) {
    long low = Slots.low(source.values(), slot);
    long high = Slots.high(source.values(), slot);
    boolean isLong = source.layout() == Layout.VIEW && (int) low > Views.MAX_INLINE;
    long rest = isLong ? hashBytes(source.buffers()[(int) high], high >>> 32, (int) low) : high;
    int hash = (int) (mix(mix(low) + rest) >>> 32);
    for (int place = hash & mask; ; place = (place + 1) & mask) {
      long cell = Slots.getLong(table, place);
      int index = (int) cell - 1;
      if (index < 0) {
        Slots.setPair(
            entries, size, low, isLong ? strings.keep(low, high, source.buffers()) : high);
        stringBytes += isLong ? (int) low : 0;
        return add(place, hash);
      }
      if ((int) (cell >>> 32) == hash && Slots.low(entries, index) == low) {
        long other = Slots.high(entries, index);
        if (isLong
            ? Views.equal(low, high, source.buffers(), low, other, strings.buffers())
            : other == high) {
          return index;
        }
      }
    }
  }

  private static long hashBytes(MemorySegment data, long start, int length) {
    long hash = data.get(Slots.LONG, start + length - Long.BYTES);
    for (int at = 4; at < length - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash) + data.get(Slots.LONG, start + at);
    }
    return hash;
  }

  /**
   * Mixes all bits of the word into the low bits of the upper half, which select the cell of the
   * hash table.
   */
  private static long mix(long word) {
    return (word * MULTIPLIER) ^ Math.multiplyHigh(word, MULTIPLIER) << 32;
  }

  private int add(int place, int hash) {
    Slots.setLong(table, place, (long) hash << 32 | ++size);
    if (size == (mask + 1) / 4) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    int places = Math.max(32, 2 * (mask + 1));
    long bytes = type.layout().bytes();
    entries = memory.ensure(entries, bytes * places / 4, bytes * size);
    MemorySegment old = table;
    table = memory.allocateZeroed((long) Long.BYTES * places);
    for (int from = 0; size > 0 && from <= mask; from++) {
      long cell = Slots.getLong(old, from);
      if (cell != 0) {
        int place = (int) (cell >>> 32) & (places - 1);
        while (Slots.getLong(table, place) != 0) {
          place = (place + 1) & (places - 1);
        }
        Slots.setLong(table, place, cell);
      }
    }
    memory.free(old);
    mask = places - 1;
  }
}
