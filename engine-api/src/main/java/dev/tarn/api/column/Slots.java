package dev.tarn.api.column;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Reads and writes a memory segment as an array of slots. The layouts are unaligned, which avoids
 * an alignment check on each access. Pass only native segments: a single heap segment makes the JIT
 * compile these accesses for both kinds, which slows all callers.
 */
public final class Slots {
  public static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;
  public static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED;
  public static final ValueLayout.OfDouble DOUBLE = ValueLayout.JAVA_DOUBLE_UNALIGNED;
  public static final ValueLayout.OfByte BYTE = ValueLayout.JAVA_BYTE;

  private Slots() {}

  public static long getLong(MemorySegment memory, long index) {
    return memory.get(LONG, index * Long.BYTES);
  }

  public static void setLong(MemorySegment memory, long index, long value) {
    memory.set(LONG, index * Long.BYTES, value);
  }

  public static int getInt(MemorySegment memory, long index) {
    return memory.get(INT, index * Integer.BYTES);
  }

  public static void setInt(MemorySegment memory, long index, int value) {
    memory.set(INT, index * Integer.BYTES, value);
  }

  public static double getDouble(MemorySegment memory, long index) {
    return memory.get(DOUBLE, index * Double.BYTES);
  }

  public static void setDouble(MemorySegment memory, long index, double value) {
    memory.set(DOUBLE, index * Double.BYTES, value);
  }

  /** The first word of a 16-byte slot. */
  public static long low(MemorySegment memory, long index) {
    return memory.get(LONG, index * 16);
  }

  /** The second word of a 16-byte slot. */
  public static long high(MemorySegment memory, long index) {
    return memory.get(LONG, index * 16 + 8);
  }

  /** Writes a 16-byte slot. */
  public static void setPair(MemorySegment memory, long index, long low, long high) {
    memory.set(LONG, index * 16, low);
    memory.set(LONG, index * 16 + 8, high);
  }

  /** The slot of a list whose elements are {@code length} rows of the child from {@code offset}. */
  public static long listSlot(int offset, int length) {
    return offset | (long) length << 32;
  }

  public static int listOffset(long slot) {
    return (int) slot;
  }

  public static int listLength(long slot) {
    return (int) (slot >>> 32);
  }
}
