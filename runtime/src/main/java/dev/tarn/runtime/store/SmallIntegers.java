package dev.tarn.runtime.store;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Unsigned integers of one, two or four bytes each, or signed ones of eight. Whole bytes cost a
 * little more room than single bits, but a value is then one load, also in a gather.
 */
record SmallIntegers(MemorySegment bytes, int width) {
  private static final ValueLayout.OfChar CHAR = ValueLayout.JAVA_CHAR_UNALIGNED;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  /** Room for {@code count} integers from 0 to {@code greatest}, which is read as unsigned. */
  static SmallIntegers allocate(int count, long greatest, Allocator memory) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest);
    int width = bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
    return new SmallIntegers(memory.allocate((long) count * width), width);
  }

  /** Stores 64-bit slots less {@code base}. Of one that does not fit, the low bits are kept. */
  void pack(MemorySegment slots, int count, long base) {
    MemorySegment target = bytes;
    switch (width) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target.set(Slots.BYTE, i, (byte) (Slots.getLong(slots, i) - base));
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target.set(CHAR, 2L * i, (char) (Slots.getLong(slots, i) - base));
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          Slots.setInt(target, i, (int) (Slots.getLong(slots, i) - base));
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          Slots.setLong(target, i, Slots.getLong(slots, i) - base);
        }
      }
    }
  }

  private MemorySegment from(int row) {
    return bytes.asSlice((long) row * width);
  }

  /** Writes consecutive integers, plus {@code base}, as 64-bit slots. */
  void unpack(int from, int count, long base, MemorySegment target) {
    switch (width) {
      case 1 -> unpackBytes(from(from), count, base, target);
      case 2 -> unpackChars(from(from), count, base, target);
      case 4 -> unpackInts(from(from), count, base, target);
      default -> unpackLongs(from(from), count, base, target);
    }
  }

  /** Writes chosen integers, plus {@code base}, as 64-bit slots. */
  void gather(int from, int[] rows, int count, long base, MemorySegment target) {
    switch (width) {
      case 1 -> gatherBytes(from(from), rows, count, base, target);
      case 2 -> gatherChars(from(from), rows, count, base, target);
      case 4 -> gatherInts(from(from), rows, count, base, target);
      default -> gatherLongs(from(from), rows, count, base, target);
    }
  }

  /** Writes consecutive integers of one or two bytes as 32-bit dictionary indexes. */
  void unpackIndexes(int from, int count, MemorySegment target) {
    MemorySegment source = from(from);
    if (width == 1) {
      for (int i = 0; i < count; i++) {
        Slots.setInt(target, i, source.get(Slots.BYTE, i) & 0xFF);
      }
    } else {
      for (int i = 0; i < count; i++) {
        Slots.setInt(target, i, source.get(CHAR, 2L * i));
      }
    }
  }

  /** Writes chosen integers of one or two bytes as 32-bit dictionary indexes. */
  void gatherIndexes(int from, int[] rows, int count, MemorySegment target) {
    MemorySegment source = from(from);
    if (width == 1) {
      for (int i = 0; i < count; i++) {
        Slots.setInt(target, i, source.get(Slots.BYTE, rows[i]) & 0xFF);
      }
    } else {
      for (int i = 0; i < count; i++) {
        Slots.setInt(target, i, source.get(CHAR, 2L * rows[i]));
      }
    }
  }

  private static void unpackBytes(
      MemorySegment source, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + (source.get(Slots.BYTE, i) & 0xFF));
    }
  }

  private static void unpackChars(
      MemorySegment source, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + source.get(CHAR, 2L * i));
    }
  }

  private static void unpackInts(MemorySegment source, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + (Slots.getInt(source, i) & LOW_HALF));
    }
  }

  private static void unpackLongs(
      MemorySegment source, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + Slots.getLong(source, i));
    }
  }

  private static void gatherBytes(
      MemorySegment source, int[] rows, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + (source.get(Slots.BYTE, rows[i]) & 0xFF));
    }
  }

  private static void gatherChars(
      MemorySegment source, int[] rows, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + source.get(CHAR, 2L * rows[i]));
    }
  }

  private static void gatherInts(
      MemorySegment source, int[] rows, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + (Slots.getInt(source, rows[i]) & LOW_HALF));
    }
  }

  private static void gatherLongs(
      MemorySegment source, int[] rows, int count, long base, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      Slots.setLong(target, i, base + Slots.getLong(source, rows[i]));
    }
  }
}
