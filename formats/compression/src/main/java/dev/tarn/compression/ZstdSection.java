package dev.tarn.compression;

/**
 * A part of a compressed block, which is read from the front. The remaining bytes can also be read
 * as a bit stream, which runs backwards from the end. A position in that stream is one more than
 * the index of the next bit to read.
 */
final class ZstdSection {
  final byte[] bytes;
  private final int end;
  private int position;

  ZstdSection(byte[] bytes, int position, int end) {
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** The next 8 bytes, of which those past the end are arbitrary. */
  long peek() {
    return Words.get(bytes, position);
  }

  void skip(int length) {
    DamagedInput.check(length <= remaining(), "a block ends too early");
    position += length;
  }

  /** An unsigned little-endian number of up to 3 bytes. */
  int read(int length) {
    int value = (int) peek() & ((1 << (8 * length)) - 1);
    skip(length);
    return value;
  }

  ZstdSection take(int length) {
    skip(length);
    return new ZstdSection(bytes, position - length, position);
  }

  /** Where the bit stream starts: below the highest set bit of the last byte. */
  int firstBit() {
    DamagedInput.check(remaining() > 0 && bytes[end - 1] != 0, "a bit stream has no end mark");
    return 8 * (end - 1) + log2(bytes[end - 1] & 0xff);
  }

  /** The position at which the bit stream is used up. */
  int lastBit() {
    return 8 * position;
  }

  void checkUsedUp(int bit) {
    DamagedInput.check(bit == lastBit(), "a bit stream has the wrong length");
  }

  /** At least the next 56 bits of a stream, with the first as the highest. */
  static long bitsAt(byte[] bytes, int bit) {
    return Words.get(bytes, (bit >> 3) - 7) << (8 - (bit & 7));
  }

  /** The highest {@code count} bits, from 0 to 31. Only the low 6 bits of the count are used. */
  static int top(long bits, int count) {
    return (int) ((bits >>> 1) >>> ~count);
  }

  static int log2(int value) {
    return 31 - Integer.numberOfLeadingZeros(value);
  }
}
