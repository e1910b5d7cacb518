package dev.tarn.compression;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;

/** The JDK's gzip. */
final class GzipCompressor implements Compressor {
  @Override
  public int compress(byte[] input, int length, byte[] output) {
    var bytes = new ByteArrayOutputStream();
    try (var stream = new GZIPOutputStream(bytes, 1 << 13)) {
      stream.write(input, 0, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    System.arraycopy(bytes.toByteArray(), 0, output, 0, bytes.size());
    return bytes.size();
  }
}
