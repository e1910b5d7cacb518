package dev.tarn.compression;

import java.util.Arrays;

/** The literals section of a compressed block (RFC 8878, 3.1.1.3.1). */
final class ZstdLiterals {
  private static final int RAW = 0;
  private static final int REPEATED = 1;
  private static final int WITH_TREE = 2;

  private final HuffmanTable tree = new HuffmanTable();
  private boolean hasTree;

  void startFrame() {
    hasTree = false;
  }

  /** Decodes the literals to the start of {@code target}, and returns their number. */
  int read(ZstdSection block, byte[] target) {
    int type = (int) block.peek() & 3;
    int format = ((int) block.peek() >> 2) & 3;
    if (type != RAW && type != REPEATED) {
      return readCoded(block, type == WITH_TREE, format, target);
    }
    int count =
        checked((format & 1) == 0 ? block.read(1) >> 3 : block.read(format == 1 ? 2 : 3) >> 4);
    if (type == RAW) {
      System.arraycopy(block.bytes, block.take(count).position(), target, 0, count);
    } else {
      Arrays.fill(target, 0, count, (byte) block.read(1));
    }
    return count;
  }

  private int readCoded(ZstdSection block, boolean withTree, int format, byte[] target) {
    int headerBytes = Math.max(3, format + 2);
    int sizeBits = 4 * headerBytes - 2;
    int mask = (1 << sizeBits) - 1;
    long sizes = block.peek() >>> 4;
    block.skip(headerBytes);
    int count = checked((int) sizes & mask);
    ZstdSection section = block.take((int) (sizes >>> sizeBits) & mask);
    if (withTree) {
      tree.read(section);
      hasTree = true;
    }
    DamagedInput.check(hasTree, "literals reuse a Huffman tree before there is one");
    if (format == 0) {
      tree.decodeOneStream(section, target, count);
    } else {
      tree.decodeFourStreams(section, target, count);
    }
    return count;
  }

  private static int checked(int count) {
    DamagedInput.check(count <= ZstdDecoder.MAX_BLOCK, "a block has too many literals");
    return count;
  }
}
