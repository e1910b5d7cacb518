package dev.tarn.parquet.encoding;

import dev.tarn.api.SqlState;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/**
 * Rewrites a page with a less common encoding as PLAIN, so that {@link PlainDecoder} can select and
 * convert the values of all encodings.
 */
public final class Transcoder {
  private static final int LARGEST_PAGE = Integer.MAX_VALUE - ByteCursor.SLACK;

  private final Allocator memory;
  private final LongFunction<MemorySegment> output;

  /**
   * Makes a transcoder for one column.
   *
   * @param output gives memory of at least the size asked for, to hold the result
   */
  public Transcoder(Allocator memory, LongFunction<MemorySegment> output) {
    this.memory = memory;
    this.output = output;
  }

  /** DELTA_BINARY_PACKED integers of {@code width} bytes. */
  public ByteCursor deltaIntegers(ByteCursor input, int mostValues, int width) {
    FormatException.check(
        width == Integer.BYTES || width == Long.BYTES,
        "a page has deltas of values that are not integers");
    DeltaBlocks blocks = new DeltaBlocks(input, mostValues);
    ByteCursor plain = newPage((long) blocks.count() * width);
    blocks.decode(plain.data(), width);
    return plain;
  }

  /** BYTE_STREAM_SPLIT values of {@code width} bytes. */
  public ByteCursor splitStreams(ByteCursor input, int width) {
    FormatException.check(
        width > 0 && input.remaining() % width == 0, "a page's byte streams differ in length");
    int count = input.remaining() / width;
    ByteCursor plain = newPage(input.remaining());
    for (int stream = 0; stream < width; stream++) {
      interleave(input.data(), input.take(count), count, plain.data(), stream, width);
    }
    return plain;
  }

  private static void interleave(
      MemorySegment data, long start, int count, MemorySegment target, long stream, long width) {
    for (int i = 0; i < count; i++) {
      target.set(Slots.BYTE, stream + i * width, data.get(Slots.BYTE, start + i));
    }
  }

  /**
   * DELTA_BYTE_ARRAY strings if they {@code sharePrefixes}, and otherwise DELTA_LENGTH_BYTE_ARRAY.
   *
   * @param width the length of every string, or {@link ValueFormat#VARIABLE}
   */
  public ByteCursor deltaStrings(
      ByteCursor input, int mostValues, int width, boolean sharePrefixes) {
    try (Allocator temporary = memory.child()) {
      MemorySegment first = lengths(input, mostValues, temporary);
      MemorySegment suffixes = sharePrefixes ? lengths(input, mostValues, temporary) : first;
      MemorySegment prefixes =
          sharePrefixes
              ? first
              : temporary.allocateZeroed(first.byteSize()).asSlice(0, first.byteSize());
      FormatException.check(
          prefixes.byteSize() == suffixes.byteSize(),
          "a page's prefixes and suffixes differ in number");
      ByteCursor plain = newPage(plainSize(prefixes, suffixes, width, input.remaining()));
      join(prefixes, suffixes, input, plain.data(), width == ValueFormat.VARIABLE);
      return plain;
    }
  }

  private static MemorySegment lengths(ByteCursor input, int mostValues, Allocator memory) {
    DeltaBlocks blocks = new DeltaBlocks(input, mostValues);
    long bytes = (long) blocks.count() * Integer.BYTES;
    MemorySegment lengths = memory.allocate(bytes + Long.BYTES);
    blocks.decode(lengths, Integer.BYTES);
    return lengths.asSlice(0, bytes);
  }

  private static long plainSize(
      MemorySegment prefixes, MemorySegment suffixes, int width, long suffixBytes) {
    long size = 0;
    long length = 0;
    for (long i = 0; i < suffixes.byteSize() / Integer.BYTES; i++) {
      int prefix = Slots.getInt(prefixes, i);
      int suffix = Slots.getInt(suffixes, i);
      suffixBytes -= suffix;
      FormatException.check(
          prefix >= 0 && prefix <= length && suffix >= 0 && suffixBytes >= 0,
          "a page has a string of an impossible length");
      length = (long) prefix + suffix;
      FormatException.check(
          width == ValueFormat.VARIABLE || length == width,
          "a page has a value of the wrong length");
      size += width == ValueFormat.VARIABLE ? length + Integer.BYTES : length;
    }
    return size;
  }

  private static void join(
      MemorySegment prefixes,
      MemorySegment suffixes,
      ByteCursor input,
      MemorySegment target,
      boolean withLengths) {
    long previous = 0;
    long position = 0;
    for (long i = 0; i < suffixes.byteSize() / Integer.BYTES; i++) {
      int prefix = Slots.getInt(prefixes, i);
      int suffix = Slots.getInt(suffixes, i);
      if (withLengths) {
        target.set(Slots.INT, position, prefix + suffix);
        position += Integer.BYTES;
      }
      copyWords(target, previous, target, position, prefix);
      copyWords(input.data(), input.take(suffix), target, position + prefix, suffix);
      previous = position;
      position += prefix + suffix;
    }
  }

  /** Copies whole words, and so writes up to 7 bytes too many. */
  private static void copyWords(
      MemorySegment source, long from, MemorySegment target, long to, int length) {
    for (long i = 0; i < length; i += Long.BYTES) {
      target.set(Slots.LONG, to + i, source.get(Slots.LONG, from + i));
    }
  }

  private ByteCursor newPage(long size) {
    if (size > LARGEST_PAGE) {
      throw new FormatException(SqlState.LIMIT_EXCEEDED, "a page decodes to more than 2 GB");
    }
    return new ByteCursor(output.apply(size + ByteCursor.SLACK), 0, (int) size);
  }

  /**
   * A decoder of the old BIT_PACKED levels, whose highest bit comes first. It rewrites them in
   * place.
   */
  public static HybridDecoder oldLevels(ByteCursor input, int count, int width) {
    ByteCursor levels = input.split(Math.ceilDiv((long) count * width, Byte.SIZE));
    MemorySegment data = levels.data();
    long end = (long) levels.position() + levels.remaining();
    for (long group = levels.position(); group < end; group += width) {
      long word = data.get(Slots.LONG, group);
      long highFirst = Long.reverseBytes(word);
      long lowFirst = 0;
      for (int i = 0; i < BitPacking.GROUP; i++) {
        lowFirst |= (highFirst << (i * width)) >>> -width << (i * width);
      }
      long own = Views.lowBytes((int) Math.min(width, end - group));
      data.set(Slots.LONG, group, (lowFirst & own) | (word & ~own));
    }
    return HybridDecoder.packed(levels, width);
  }
}
