package dev.tarn.compression;

/**
 * LZ4's block format: sequences of a token, literals, a 2-byte offset and the rest of the match's
 * length. The last sequence ends after its literals.
 */
final class Lz4Decoder implements Decoder {
  private static final int MIN_MATCH = 4;

  /** The length in a token that says that more length bytes follow. */
  private static final int MORE = 15;

  @Override
  public void decode(InputWindow input, OutputWindow output) {
    while (input.remaining() > 0) {
      boolean windowsReady = input.advance() && output.advance();
      if (!windowsReady || !decodeShortSequences(input, output)) {
        decodeSequence(input, output);
      }
    }
  }

  /** Returns true at the end of a window, and false before a sequence that it does not handle. */
  private static boolean decodeShortSequences(InputWindow input, OutputWindow output) {
    byte[] source = input.bytes;
    byte[] target = output.bytes;
    int in = input.position;
    int out = output.position;
    int inLimit = input.limit;
    int outLimit = output.limit;
    while (in < inLimit && out < outLimit) {
      int token = source[in] & 0xff;
      int literals = token >> 4;
      int length = token & MORE;
      int rest = (int) Words.get(source, in + 1 + literals);
      int offset = rest & 0xffff;
      int consumed = literals + 3;
      if (length == MORE) {
        length += (rest >> 16) & 0xff;
        consumed++;
      }
      if (literals == MORE || length == MORE + 0xff || offset == 0 || offset > out) {
        break;
      }
      Words.copy(source, in + 1, target, out, 16);
      Words.match(target, out + literals, offset, length + MIN_MATCH);
      in += consumed;
      out += literals + length + MIN_MATCH;
    }
    input.position = in;
    output.position = out;
    return in >= inLimit || out >= outLimit;
  }

  private static void decodeSequence(InputWindow input, OutputWindow output) {
    int token = input.readByte();
    input.copyTo(output, readLength(input, token >> 4));
    if (input.remaining() > 0) {
      long offset = input.readLittleEndian(2);
      output.match(offset, readLength(input, token & MORE) + MIN_MATCH);
    }
  }

  private static long readLength(InputWindow input, int inToken) {
    long length = inToken;
    for (boolean more = inToken == MORE; more; ) {
      int next = input.readByte();
      length += next;
      more = next == 0xff;
    }
    return length;
  }
}
