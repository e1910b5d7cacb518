package dev.tarn.exec.spill;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Compresses 64-bit words by frame-of-reference encoding. Each word is stored as its difference
 * from the minimum, without the low bits that all words share, in 0, 1, 2, 4 or 8 bytes. That takes
 * less time than writing the bytes that it saves.
 */
final class WordPacking {
  private static final int HEADER_BYTES = Long.BYTES + 2;
  private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED;

  private WordPacking() {}

  static long mostBytes(int count) {
    return HEADER_BYTES + ((long) count * Long.BYTES);
  }

  /** Writes some words, at least one, and returns the bytes that they take. */
  static long pack(long[] words, int count, MemorySegment target, long at) {
    long least = words[0];
    long greatest = least;
    long varying = 0;
    long first = least;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      least = word < least ? word : least;
      greatest = word > greatest ? word : greatest;
      varying |= word ^ first;
    }
    int shift = Long.numberOfTrailingZeros(varying) % Long.SIZE;
    int bytes =
        Math.ceilDiv(
            Long.SIZE - Long.numberOfLeadingZeros((greatest - least) >>> shift), Byte.SIZE);
    int width = bytes <= 2 ? bytes : bytes <= 4 ? 4 : 8;
    target.set(Slots.LONG, at, least);
    target.set(Slots.BYTE, at + Long.BYTES, (byte) shift);
    target.set(Slots.BYTE, at + Long.BYTES + 1, (byte) width);
    MemorySegment data = target.asSlice(at + HEADER_BYTES);
    switch (width) {
      case 0 -> {}
      case 1 -> packBytes(words, count, least, shift, data);
      case 2 -> packShorts(words, count, least, shift, data);
      case 4 -> packInts(words, count, least, shift, data);
      default -> MemorySegment.copy(words, 0, data, Slots.LONG, 0, count);
    }
    return HEADER_BYTES + ((long) count * width);
  }

  /** Reads what {@link #pack} wrote, and returns the bytes that it took. */
  static long unpack(MemorySegment source, long at, int count, long[] words) {
    long least = source.get(Slots.LONG, at);
    int shift = source.get(Slots.BYTE, at + Long.BYTES);
    int width = source.get(Slots.BYTE, at + Long.BYTES + 1);
    MemorySegment data = source.asSlice(at + HEADER_BYTES);
    switch (width) {
      case 0 -> Arrays.fill(words, 0, count, least);
      case 1 -> unpackBytes(data, count, least, shift, words);
      case 2 -> unpackShorts(data, count, least, shift, words);
      case 4 -> unpackInts(data, count, least, shift, words);
      default -> MemorySegment.copy(data, Slots.LONG, 0, words, 0, count);
    }
    return HEADER_BYTES + ((long) count * width);
  }

  private static void packBytes(
      long[] words, int count, long least, int shift, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      data.set(Slots.BYTE, i, (byte) ((words[i] - least) >>> shift));
    }
  }

  private static void packShorts(
      long[] words, int count, long least, int shift, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      data.set(SHORT, 2L * i, (short) ((words[i] - least) >>> shift));
    }
  }

  private static void packInts(long[] words, int count, long least, int shift, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      Slots.setInt(data, i, (int) ((words[i] - least) >>> shift));
    }
  }

  private static void unpackBytes(
      MemorySegment data, int count, long least, int shift, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = least + (Byte.toUnsignedLong(data.get(Slots.BYTE, i)) << shift);
    }
  }

  private static void unpackShorts(
      MemorySegment data, int count, long least, int shift, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = least + (Short.toUnsignedLong(data.get(SHORT, 2L * i)) << shift);
    }
  }

  private static void unpackInts(
      MemorySegment data, int count, long least, int shift, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] = least + (Integer.toUnsignedLong(Slots.getInt(data, i)) << shift);
    }
  }
}
