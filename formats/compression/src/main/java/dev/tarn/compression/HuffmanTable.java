package dev.tarn.compression;

import java.util.Arrays;

/** The prefix code of Zstandard's literals (RFC 8878, 4.2). */
final class HuffmanTable {
  private static final int MAX_BITS = 11;
  private static final int MAX_WEIGHTS = 255;

  /** How many codes fit the 56 bits of one read. */
  private static final int GROUP = 5;

  /**
   * Indexed by the next {@link #MAX_BITS} bits. An entry has the symbol in its upper byte and the
   * length of its code in the lower byte.
   */
  private final char[] entries = new char[1 << MAX_BITS];

  private final byte[] weights = new byte[MAX_WEIGHTS + 1];
  private final FseTable weightTable = new FseTable(6, 0, new int[MAX_BITS + 1]);

  void read(ZstdSection section) {
    int header = section.read(1);
    build(
        header < 128 ? readCodedWeights(section.take(header)) : readWeights(section, header - 127));
  }

  private int readWeights(ZstdSection section, int count) {
    for (int i = 0; i < count; i += 2) {
      int pair = section.read(1);
      weights[i] = (byte) (pair >> 4);
      weights[i + 1] = (byte) (pair & 0xf);
    }
    return count;
  }

  /** Decodes the weights with two alternating FSE states, until the stream runs out of bits. */
  private int readCodedWeights(ZstdSection section) {
    weightTable.read(section);
    int bit = section.firstBit();
    int[] states = new int[2];
    for (int i = 0; i < 2; i++) {
      states[i] = ZstdSection.top(ZstdSection.bitsAt(section.bytes, bit), weightTable.accuracy());
      bit -= weightTable.accuracy();
    }
    DamagedInput.check(bit >= section.lastBit(), "a Huffman tree ends too early");
    for (int count = 0; count < MAX_WEIGHTS; count++) {
      long entry = weightTable.entries[states[count & 1]];
      weights[count] = (byte) FseTable.value(entry, 0);
      if (bit < section.lastBit()) {
        return count + 1;
      }
      states[count & 1] = FseTable.nextState(entry, ZstdSection.bitsAt(section.bytes, bit));
      bit -= FseTable.stateBits(entry);
    }
    throw new DamagedInput("a Huffman tree has too many symbols");
  }

  /** The last symbol's weight is left out: it brings the total to a power of two. */
  private void build(int count) {
    int total = 0;
    for (int symbol = 0; symbol < count; symbol++) {
      total += (1 << weights[symbol]) >> 1;
    }
    int longest = ZstdSection.log2(total) + 1;
    int missing = (1 << longest) - total;
    DamagedInput.check(
        total > 0 && longest <= MAX_BITS && Integer.bitCount(missing) == 1,
        "a Huffman tree is incomplete");
    weights[count] = (byte) (ZstdSection.log2(missing) + 1);
    int next = 0;
    for (int weight = 1; weight <= longest; weight++) {
      int length = longest + 1 - weight;
      int span = 1 << (MAX_BITS - length);
      for (int symbol = 0; symbol <= count; symbol++) {
        if (weights[symbol] == weight) {
          Arrays.fill(entries, next, next + span, (char) ((symbol << 8) | length));
          next += span;
        }
      }
    }
  }

  void decodeOneStream(ZstdSection stream, byte[] target, int count) {
    finish(stream, stream.firstBit(), target, 0, count);
  }

  void decodeFourStreams(ZstdSection section, byte[] target, int count) {
    ZstdSection sizes = section.take(6);
    ZstdSection[] streams = new ZstdSection[4];
    int[] bits = new int[4];
    for (int i = 0; i < 4; i++) {
      streams[i] = section.take(i < 3 ? sizes.read(2) : section.remaining());
      bits[i] = streams[i].firstBit();
    }
    int share = (count + 3) / 4;
    int lastShare = count - 3 * share;
    DamagedInput.check(lastShare >= 0, "four streams hold too few literals");
    int done = 0;
    while (done + Long.BYTES <= lastShare) {
      int groups = Math.min(64, (lastShare - Long.BYTES - done) / GROUP + 1);
      decodeInterleaved(section.bytes, bits, target, done, share, groups);
      done += groups * GROUP;
    }
    for (int i = 0; i < 4; i++) {
      finish(streams[i], bits[i], target, i * share + done, Math.min(count, (i + 1) * share));
    }
  }

  /**
   * Decodes the four streams in turn. Within a stream each code depends on the previous one, so
   * interleaving lets the CPU overlap the work.
   */
  private void decodeInterleaved(
      byte[] source, int[] bits, byte[] target, int to, int share, int groups) {
    for (int group = 0; group < groups; group++, to += GROUP) {
      for (int stream = 0; stream < 4; stream++) {
        bits[stream] = decodeGroup(entries, source, bits[stream], target, to + stream * share);
      }
    }
  }

  private static int decodeGroup(char[] entries, byte[] source, int bit, byte[] target, int to) {
    // The marker moves up with every code, and so counts the bits that they took.
    long bits = ZstdSection.bitsAt(source, bit) | 1;
    long symbols = 0;
    for (int i = 0; i < GROUP; i++) {
      int entry = entries[(int) (bits >>> (64 - MAX_BITS))];
      symbols |= (long) (entry >> 8) << (8 * i);
      bits <<= entry;
    }
    Words.set(target, to, symbols);
    return bit - Long.numberOfTrailingZeros(bits);
  }

  private void finish(ZstdSection stream, int bit, byte[] target, int from, int end) {
    for (int i = from; i < end; i++) {
      int entry = entries[ZstdSection.top(ZstdSection.bitsAt(stream.bytes, bit), MAX_BITS)];
      target[i] = (byte) (entry >> 8);
      bit -= entry & 0xff;
    }
    stream.checkUsedUp(bit);
  }
}
