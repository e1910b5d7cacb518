package dev.tarn.compression;

import java.util.Arrays;

/** Snappy's raw format, by a greedy search in fragments of 64 KB. */
final class SnappyCompressor implements Compressor {
  private static final int FRAGMENT = 1 << 16;
  private static final int HASH_BITS = 14;
  private static final int MIN_MATCH = 4;

  /**
   * For each hash, the position in the fragment where it was last seen. A stale entry from an
   * earlier fragment only causes a failed comparison, so the table is not cleared between
   * fragments.
   */
  private final char[] lastSeen = new char[1 << HASH_BITS];

  @Override
  public int compress(byte[] input, int length, byte[] output) {
    // The output must not depend on earlier calls.
    Arrays.fill(lastSeen, (char) 0);
    int out = 0;
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      output[out++] = (byte) (rest | 0x80);
    }
    output[out++] = (byte) rest;
    for (int start = 0; start < length; start += FRAGMENT) {
      out = compressFragment(input, start, Math.min(length, start + FRAGMENT), output, out);
    }
    return out;
  }

  private int compressFragment(byte[] input, int start, int end, byte[] output, int out) {
    char[] table = lastSeen;
    int anchor = start;
    int limit = end - MIN_MATCH;
    for (int at = start; at <= limit; ) {
      long word = Words.get(input, at);
      int slot = hash(word);
      int candidate = start + table[slot];
      table[slot] = (char) (at - start);
      if (candidate >= at || (int) Words.get(input, candidate) != (int) word) {
        // The step grows while nothing matches, so that incompressible data is skipped
        // quickly.
        at += 1 + ((at - anchor) >>> 5);
        continue;
      }
      if (at > anchor) {
        out = putLiteral(input, anchor, at - anchor, output, out);
      }
      int length = Words.commonLength(input, candidate, at, end);
      out = putCopy(at - candidate, length, output, out);
      at += length;
      anchor = at;
      table[hash(Words.get(input, at - 1))] = (char) (at - 1 - start);
    }
    return anchor < end ? putLiteral(input, anchor, end - anchor, output, out) : out;
  }

  private static int hash(long word) {
    return ((int) word * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
  }

  private static int putLiteral(byte[] input, int from, int length, byte[] output, int out) {
    if (length <= 60) {
      output[out] = (byte) ((length - 1) << 2);
      Words.copy(input, from, output, out + 1, length);
      return out + 1 + length;
    }
    Words.set(output, out, (61 << 2) | (long) (length - 1) << 8);
    System.arraycopy(input, from, output, out + 3, length);
    return out + 3 + length;
  }

  private static int putCopy(int offset, int length, byte[] output, int out) {
    for (; length > 64; length -= 60, out += 3) {
      Words.set(output, out, 2 | (59 << 2) | offset << 8);
    }
    int isShort = ((length - 12) & (offset - 2048)) >> 31;
    int shortForm = 1 | (length - 4) << 2 | (offset >>> 8) << 5 | (offset & 0xff) << 8;
    int longForm = 2 | (length - 1) << 2 | offset << 8;
    Words.set(output, out, (shortForm & isShort) | (longForm & ~isShort));
    return out + 3 + isShort;
  }
}
