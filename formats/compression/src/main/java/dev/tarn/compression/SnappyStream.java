package dev.tarn.compression;

import java.lang.foreign.MemorySegment;

/**
 * Decompresses one Snappy block a piece of its input at a time, so that a reader can stop early.
 */
public final class SnappyStream {
  /**
   * Snappy compressors work on fragments of this size, and do not refer back to an earlier
   * fragment.
   */
  private static final int FRAGMENT = 1 << 16;

  /** A tag, and a length or an offset. */
  private static final int LONGEST_HEADER = 5;

  private final MemorySegment output;
  private boolean started;
  private long produced;
  private long literalLeft;

  /** Starts a block whose decompressed size must equal the size of {@code output}. */
  public SnappyStream(MemorySegment output) {
    this.output = output;
  }

  /** How many bytes at the start of the output are written. */
  public long produced() {
    return produced;
  }

  /**
   * Decompresses the next piece of the input, of at least 5 bytes unless it is the last.
   *
   * @return how many of its bytes were used. The next piece starts with the others.
   * @throws TarnException if the input is damaged
   */
  public long feed(MemorySegment piece, boolean last) {
    InputWindow input = new InputWindow(piece);
    try {
      decode(input, last);
    } catch (DamagedInput | IndexOutOfBoundsException e) {
      throw Decompressor.damaged(Codec.SNAPPY, e);
    }
    return piece.byteSize() - input.remaining();
  }

  private void decode(InputWindow input, boolean last) {
    if (!started) {
      DamagedInput.check(
          SnappyDecoder.readLength(input) == output.byteSize(), SnappyDecoder.WRONG_LENGTH);
      started = true;
    }
    OutputWindow window = new OutputWindow(output, FRAGMENT);
    window.resume(produced, (int) (produced % FRAGMENT));
    literalLeft = SnappyDecoder.copyLiteral(input, window, literalLeft);
    while (input.remaining() >= (last ? 1 : LONGEST_HEADER)) {
      literalLeft = SnappyDecoder.decodeSome(input, window);
    }
    produced = window.flush().byteSize();
    DamagedInput.check(
        !last || (literalLeft == 0 && produced == output.byteSize()), SnappyDecoder.WRONG_LENGTH);
  }
}
