package dev.tarn.compression;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/**
 * A window of a few thousand bytes over the compressed input. A fast loop reads {@link #bytes}
 * directly and returns at the end of each window. Such short calls make the JIT compile the whole
 * method early.
 */
final class InputWindow {
  /** How many bytes of input are in the window after any position below {@link #limit}. */
  static final int MARGIN = 64;

  private static final int SIZE = 1 << 12;

  final byte[] bytes = Scratch.INPUT.take(SIZE + MARGIN);
  int position;
  int limit;

  private final MemorySegment input;
  private long start;
  private int filled;

  InputWindow(MemorySegment input) {
    this.input = input;
  }

  long remaining() {
    return input.byteSize() - start - position;
  }

  /** Refills the window if it is used up, and returns whether a fast loop has anything to read. */
  boolean advance() {
    if (position >= limit && start + filled < input.byteSize()) {
      fill();
    }
    return position < limit;
  }

  private void fill() {
    start += position;
    position = 0;
    filled = (int) Math.min(SIZE + MARGIN, remaining());
    limit = filled - MARGIN;
    MemorySegment.copy(input, Slots.BYTE, start, bytes, 0, filled);
  }

  int readByte() {
    if (position >= filled) {
      require(1);
      fill();
    }
    return bytes[position++] & 0xff;
  }

  /** An unsigned number of up to 8 bytes. */
  long readLittleEndian(int length) {
    long value = 0;
    for (int i = 0; i < length; i++) {
      value |= (long) readByte() << (8 * i);
    }
    return value;
  }

  /** Passes over some bytes, and returns them. */
  MemorySegment take(long length) {
    require(length);
    MemorySegment taken = input.asSlice(start + position, length);
    position += (int) length;
    return taken;
  }

  /** Passes over some bytes, and appends them to the output. */
  void copyTo(OutputWindow output, long length) {
    if (length <= filled - position) {
      output.append(bytes, position, (int) length);
      position += (int) length;
    } else {
      output.append(take(length));
    }
  }

  private void require(long length) {
    DamagedInput.check(length <= remaining(), "it ends too early");
  }
}
