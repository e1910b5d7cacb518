package dev.tarn.compression;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/** Snappy's block format. */
final class SnappyDecompressor implements Decompressor {
  @Override
  public void decompress(
      MemorySegment input,
      long in,
      int inputLength,
      MemorySegment output,
      long start,
      int outputLength) {
    long inEnd = in + inputLength;
    long end = start + outputLength;
    while (in < inEnd && input.get(Slots.BYTE, in++) < 0) {}
    long out = start;
    while (in < inEnd) {
      long word = input.get(Slots.LONG, in++);
      int kind = (int) word & 3;
      long length = (word >>> 2 & 63) + 1;
      if (kind == 0) {
        if (length > 60) {
          in += length - 60;
          length = (word >>> 8 & (1L << (8 * (length - 60))) - 1) + 1;
        }
        if (length > inEnd - in || length > end - out) {
          throw Codec.SNAPPY.damaged("a literal is too long");
        }
        MemorySegment.copy(input, in, output, out, length);
        in += length;
      } else {
        int bytes = 1 << (kind - 1);
        long offset = word >>> 8 & (1L << (8 * bytes)) - 1;
        in += bytes;
        if (kind == 1) {
          length = (word >>> 2 & 7) + 4;
          offset |= (word & 0xe0) << 3;
        }
        if (offset == 0 || offset > out - start || length > end - out) {
          throw Codec.SNAPPY.damaged("a match is out of range");
        }
        for (long i = 0; i < length; i += Math.min(offset, 8)) {
          output.set(Slots.LONG, out + i, output.get(Slots.LONG, out + i - offset));
        }
      }
      out += length;
    }
    if (out != end || in != inEnd) {
      throw Codec.SNAPPY.damaged("it has the wrong size");
    }
  }
}
