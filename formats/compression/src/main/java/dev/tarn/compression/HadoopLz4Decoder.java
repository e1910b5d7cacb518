package dev.tarn.compression;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/**
 * Hadoop's frames: a decompressed length, then LZ4 blocks that add up to it, each after its
 * compressed length. Some writers put a bare block under the same codec id, and nothing marks it.
 */
final class HadoopLz4Decoder implements Decoder {
  private final Lz4Decoder blocks = new Lz4Decoder();

  @Override
  public void decode(InputWindow input, OutputWindow output) {
    MemorySegment all = input.take(input.remaining());
    try {
      decodeFrames(all, output);
    } catch (DamagedInput | IndexOutOfBoundsException _) {
      output.rewind();
      blocks.decode(new InputWindow(all), output);
    }
  }

  private void decodeFrames(MemorySegment frames, OutputWindow output) {
    for (long position = 0; position < frames.byteSize(); ) {
      long end = output.length() + lengthAt(frames, position);
      position += Integer.BYTES;
      while (output.length() < end) {
        MemorySegment block = frames.asSlice(position + Integer.BYTES, lengthAt(frames, position));
        blocks.decode(new InputWindow(block), output);
        position += Integer.BYTES + block.byteSize();
      }
      DamagedInput.check(output.length() == end, "a frame has the wrong length");
    }
  }

  private static long lengthAt(MemorySegment frames, long position) {
    return Integer.toUnsignedLong(Integer.reverseBytes(frames.get(Slots.INT, position)));
  }
}
