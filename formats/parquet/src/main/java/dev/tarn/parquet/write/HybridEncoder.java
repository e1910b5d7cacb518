package dev.tarn.parquet.write;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes Parquet's RLE/bit-packing hybrid encoding, for levels and dictionary indexes of up to 16
 * bits.
 */
final class HybridEncoder {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int GROUP = 8;

  /** A shorter run saves little space, and makes readers switch between loops. */
  private static final int SHORTEST_RUN_BITS = 96;

  private HybridEncoder() {}

  /** The most bytes that {@code count} values can take. */
  static int maxBytes(int count) {
    return 2 * count + count / 2 + 64;
  }

  static int width(int largest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(largest);
  }

  /**
   * Encodes values, and returns the new position. The array of values needs room for 8 more after
   * them.
   */
  static int encode(char[] values, int count, int width, byte[] output, int position) {
    Arrays.fill(values, count, count + GROUP, (char) 0);
    int shortest = Math.max(GROUP, SHORTEST_RUN_BITS / width);
    int packedFrom = 0;
    for (int at = 0; at + shortest <= count; ) {
      int end = at + 1;
      if (values[at] == values[at + shortest - 1]) {
        while (end < count && values[end] == values[at]) {
          end++;
        }
      }
      if (end - at < shortest) {
        at += GROUP;
      } else {
        position = putPacked(values, packedFrom, at, width, output, position);
        position = putRun(values[at], end - at, width, output, position);
        at = end;
        packedFrom = end;
      }
    }
    return putPacked(values, packedFrom, count, width, output, position);
  }

  static int putRun(int value, int length, int width, byte[] output, int position) {
    position = putNumber(length << 1, output, position);
    WORDS.set(output, position, (long) value);
    return position + (width + 7) / 8;
  }

  private static int putPacked(
      char[] values, int from, int to, int width, byte[] output, int position) {
    if (from == to) {
      return position;
    }
    position = putNumber(Math.ceilDiv(to - from, GROUP) << 1 | 1, output, position);
    int half = 4 * width;
    for (int at = from; at < to; at += GROUP, position += width) {
      long first = four(values, at, width);
      long second = four(values, at + 4, width);
      WORDS.set(output, position, first | second << 1 << (half - 1));
      WORDS.set(output, position + 8, second >>> (Long.SIZE - half));
    }
    return position;
  }

  private static long four(char[] values, int at, int width) {
    return values[at]
        | (long) values[at + 1] << width
        | (long) values[at + 2] << (2 * width)
        | (long) values[at + 3] << (3 * width);
  }

  private static int putNumber(int number, byte[] output, int position) {
    for (; number >= 0x80; number >>>= 7) {
      output[position++] = (byte) (number | 0x80);
    }
    output[position] = (byte) number;
    return position + 1;
  }
}
