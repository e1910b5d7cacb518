package dev.tarn.compression;

import static dev.tarn.compression.FseTable.extraBits;
import static dev.tarn.compression.FseTable.nextState;
import static dev.tarn.compression.FseTable.stateBits;
import static dev.tarn.compression.FseTable.value;
import static dev.tarn.compression.ZstdSection.bitsAt;

/**
 * The sequences section of a compressed block (RFC 8878, 3.1.1.3.2). Sequences are decoded a batch
 * at a time and then executed, so that each of the two loops fits the registers.
 */
final class ZstdSequences {
  private static final int BATCH = 256;

  private final FseTable literalLengths = SequenceCode.LITERAL_LENGTH.newTable();
  private final FseTable offsets = SequenceCode.OFFSET.newTable();
  private final FseTable matchLengths = SequenceCode.MATCH_LENGTH.newTable();
  private boolean hasTables;

  /** For each sequence: the length of its literals, and the length and offset of its match. */
  private final int[] batch = new int[3 * BATCH];

  private int bit;
  private int literalLengthState;
  private int offsetState;
  private int matchLengthState;
  private int lastOffset;
  private int secondOffset;
  private int thirdOffset;
  private int literalsUsed;

  void startFrame() {
    hasTables = false;
    lastOffset = 1;
    secondOffset = 4;
    thirdOffset = 8;
  }

  /** Appends the block's content to the output. */
  void execute(ZstdSection section, byte[] literals, int literalCount, OutputWindow output) {
    literalsUsed = 0;
    int count = readCount(section);
    if (count > 0) {
      readTables(section);
      bit = section.firstBit();
      literalLengthState = firstState(section, literalLengths);
      offsetState = firstState(section, offsets);
      matchLengthState = firstState(section, matchLengths);
      // The last sequence does not update the states, so it is decoded separately and its
      // state bits are not counted as read.
      for (int left = count - 1; left > 0; left -= BATCH) {
        executeBatch(section, Math.min(left, BATCH), literals, output);
      }
      int unread =
          stateBits(literalLengths.entries[literalLengthState])
              + stateBits(offsets.entries[offsetState])
              + stateBits(matchLengths.entries[matchLengthState]);
      executeBatch(section, 1, literals, output);
      section.checkUsedUp(bit + unread);
    } else {
      DamagedInput.check(section.remaining() == 0, "a block has bytes left over");
    }
    DamagedInput.check(literalsUsed <= literalCount, "sequences take too many literals");
    output.append(literals, literalsUsed, literalCount - literalsUsed);
  }

  private static int readCount(ZstdSection section) {
    int first = section.read(1);
    if (first < 0x80) {
      return first;
    }
    return first < 0xff ? ((first - 0x80) << 8) + section.read(1) : section.read(2) + 0x7f00;
  }

  private void readTables(ZstdSection section) {
    int modes = section.read(1);
    DamagedInput.check((modes & 3) == 0, "a reserved bit is set");
    readTable(section, modes >> 6, SequenceCode.LITERAL_LENGTH, literalLengths);
    readTable(section, modes >> 4, SequenceCode.OFFSET, offsets);
    readTable(section, modes >> 2, SequenceCode.MATCH_LENGTH, matchLengths);
    hasTables = true;
  }

  private void readTable(ZstdSection section, int mode, SequenceCode code, FseTable table) {
    switch (mode & 3) {
      case 0 -> code.setPredefined(table);
      case 1 -> table.setSingle(section.read(1));
      case 2 -> table.read(section);
      default -> DamagedInput.check(hasTables, "sequences reuse a table before there is one");
    }
  }

  private int firstState(ZstdSection section, FseTable table) {
    int state = ZstdSection.top(bitsAt(section.bytes, bit), table.accuracy());
    bit -= table.accuracy();
    return state;
  }

  private void executeBatch(ZstdSection section, int count, byte[] literals, OutputWindow output) {
    int end = 3 * count;
    decode(section.bytes, end);
    for (int next = executeNear(0, end, literals, output);
        next < end;
        next = executeNear(next + 3, end, literals, output)) {
      output.append(literals, literalsUsed, batch[next]);
      literalsUsed += batch[next];
      output.match(batch[next + 2], batch[next + 1]);
    }
  }

  private void decode(byte[] source, int end) {
    long[] literalEntries = literalLengths.entries;
    long[] offsetEntries = offsets.entries;
    long[] matchEntries = matchLengths.entries;
    int[] sequences = batch;
    int position = bit;
    int literalNext = literalLengthState;
    int offsetNext = offsetState;
    int matchNext = matchLengthState;
    for (int i = 0; i < end; i += 3) {
      long literal = literalEntries[literalNext];
      long offset = offsetEntries[offsetNext];
      long match = matchEntries[matchNext];
      long bits = bitsAt(source, position);
      int offsetValue = value(offset, bits);
      bits <<= extraBits(offset);
      sequences[i + 1] = value(match, bits);
      bits <<= extraBits(match);
      // No byte of this sum carries, so it adds up both the extra bits and the state bits.
      long sum = literal + offset + match;
      if (extraBits(sum) + stateBits(sum) > 56) {
        bits = bitsAt(source, position - extraBits(offset) - extraBits(match));
      }
      position -= extraBits(sum) + stateBits(sum);
      int literalLength = value(literal, bits);
      bits <<= extraBits(literal);
      literalNext = nextState(literal, bits);
      bits <<= stateBits(literal);
      matchNext = nextState(match, bits);
      offsetNext = nextState(offset, bits << stateBits(match));
      sequences[i] = literalLength;
      sequences[i + 2] = resolve(offsetValue, literalLength);
    }
    bit = position;
    literalLengthState = literalNext;
    offsetState = offsetNext;
    matchLengthState = matchNext;
  }

  /**
   * Returns the offset for an offset value, of which 1 to 3 stand for recent offsets. An offset of
   * 2 GB or more becomes negative.
   */
  private int resolve(int offsetValue, int literalLength) {
    int offset;
    if (offsetValue > 3 || offsetValue < 0) {
      offset = offsetValue - 3;
      thirdOffset = secondOffset;
    } else {
      int choice = literalLength == 0 ? offsetValue + 1 : offsetValue;
      if (choice == 1) {
        return lastOffset;
      }
      if (choice == 2) {
        offset = secondOffset;
      } else {
        offset = choice == 3 ? thirdOffset : lastOffset - 1;
        thirdOffset = secondOffset;
      }
    }
    secondOffset = lastOffset;
    lastOffset = offset;
    return offset;
  }

  /** Executes sequences up to the first that does not lie in the window, and returns its index. */
  private int executeNear(int next, int end, byte[] literals, OutputWindow output) {
    int[] sequences = batch;
    byte[] target = output.bytes;
    int out = output.position;
    int limit = output.limit;
    int used = literalsUsed;
    for (; next < end; next += 3) {
      int literalLength = sequences[next];
      int matchLength = sequences[next + 1];
      int offset = sequences[next + 2];
      int matchStart = out + literalLength;
      if (matchStart + matchLength > limit || offset > matchStart || offset <= 0) {
        break;
      }
      Words.copy(literals, used, target, out, literalLength);
      Words.match(target, matchStart, offset, matchLength);
      used += literalLength;
      out = matchStart + matchLength;
    }
    output.position = out;
    literalsUsed = used;
    return next;
  }
}
