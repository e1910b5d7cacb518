package dev.tarn.compression;

import java.lang.foreign.MemorySegment;

/** Decompresses whole blocks for one thread, which reuses it for its scratch memory. */
public interface Decompressor {
  /**
   * The bytes that both segments must have after their range. Those of the input may be read, and
   * those of the output may be overwritten.
   */
  int SLACK = 64;

  /**
   * Decompresses a range of one native segment into a range of another.
   *
   * @throws TarnException if the input is damaged, or does not give exactly {@code outputLength}
   *     bytes. The message names the codec, and the caller adds the file.
   */
  void decompress(
      MemorySegment input,
      long inputOffset,
      int inputLength,
      MemorySegment output,
      long outputOffset,
      int outputLength);
}
