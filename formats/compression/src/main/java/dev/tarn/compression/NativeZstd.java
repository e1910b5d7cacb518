package dev.tarn.compression;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import java.lang.foreign.MemorySegment;

/**
 * The reference zstd library, through aircompressor, which is an optional dependency. No other
 * class names it.
 */
final class NativeZstd implements Decompressor.Method {
  private final ZstdNativeDecompressor library = new ZstdNativeDecompressor();

  @Override
  public int decompress(MemorySegment input, MemorySegment output) {
    try {
      return library.decompress(input, output);
    } catch (IllegalArgumentException | MalformedInputException e) {
      throw new DamagedInput(String.valueOf(e.getMessage()));
    }
  }
}
