package dev.tarn.parquet.column;

import dev.tarn.api.SqlState;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * The repetition and definition levels of one leaf in one batch, from which the NULLs and list
 * lengths of the enclosing fields are computed.
 */
final class Levels {
  private static final int MAX_ENTRIES = 1 << 30;
  private static final ValueLayout.OfShort ENTRY = ValueLayout.JAVA_SHORT_UNALIGNED;

  private final Allocator memory;
  private MemorySegment entries = MemorySegment.NULL;
  private int size;

  Levels(Allocator memory) {
    this.memory = memory;
  }

  void clear() {
    size = 0;
  }

  void append(int[] repetitions, int from, int[] definitions, int count) {
    if (count > MAX_ENTRIES - size) {
      throw new FormatException(
          SqlState.LIMIT_EXCEEDED, "one batch of rows has more than 2^30 elements");
    }
    entries =
        memory.ensure(entries, (long) (size + count) * Short.BYTES, (long) size * Short.BYTES);
    for (int i = 0; i < count; i++) {
      entries.setAtIndex(
          ENTRY, (long) size + i, (short) ((repetitions[from + i] << 8) | definitions[i]));
    }
    size += count;
  }

  /**
   * The validity bitmap of a field, or null if no value is NULL. It fails unless the levels
   * describe exactly {@code slots} values.
   */
  @Nullable MemorySegment validity(Node.Place place, int slots, ColumnBuffer output) {
    MemorySegment validity = output.validity(size);
    int slot = 0;
    int defined = 0;
    long word = 0;
    for (int i = 0; i < size; i++) {
      int entry = entries.getAtIndex(ENTRY, i);
      int starts = startsSlot(entry, place.repetition(), place.present());
      int valid = startsSlot(entry, place.repetition(), place.defined());
      word |= (long) valid << slot;
      defined += valid;
      slot += starts;
      if ((slot & 63) == 0 && starts != 0) {
        Slots.setLong(validity, (slot - 1) >>> 6, word);
        word = 0;
      }
    }
    Slots.setLong(validity, slot >>> 6, word);
    FormatException.check(slot == slots, "the fields of a nested value disagree about its shape");
    return defined == slots ? null : validity;
  }

  /**
   * Writes the slots of a list whose {@link #validity} was checked, and returns the number of
   * elements.
   */
  int lists(Node.Place list, Node.Place element, MemorySegment target) {
    int slot = -1;
    int start = 0;
    int elements = 0;
    for (int i = 0; i < size; i++) {
      int entry = entries.getAtIndex(ENTRY, i);
      int starts = startsSlot(entry, list.repetition(), list.present());
      slot += starts;
      start = starts != 0 ? elements : start;
      elements += startsSlot(entry, element.repetition(), element.present());
      if (slot >= 0) {
        Slots.setLong(target, slot, Slots.listSlot(start, elements - start));
      }
    }
    return elements;
  }

  /**
   * Returns 1 if an entry's repetition level is at most {@code repetition} and its definition level
   * is at least {@code definition}, and otherwise 0.
   */
  private static int startsSlot(int entry, int repetition, int definition) {
    return ~((repetition - (entry >>> 8)) | ((entry & 0xFF) - definition)) >>> 31;
  }
}
