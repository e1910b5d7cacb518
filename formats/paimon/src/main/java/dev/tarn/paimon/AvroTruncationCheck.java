package dev.tarn.paimon;

import dev.tarn.lake.TableFolder;
import dev.tarn.storage.Entry;
import dev.tarn.storage.FileStream;
import java.io.IOException;
import java.util.Arrays;

/**
 * Detects truncated Avro files, which Paimon's reader would read without an error. A complete file
 * ends with its sync marker.
 */
final class AvroTruncationCheck {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final int MARKER_BYTES = 16;

  private AvroTruncationCheck() {}

  /** Fails if the file is, or may be, a truncated Avro file. */
  static void check(TableFolder folder, Entry file) {
    try (FileStream stream = folder.stream(file)) {
      if (!folder.reading(file.location(), () -> isWhole(stream, file.size()))) {
        throw TableFolder.damaged(file.location(), "it is truncated");
      }
    }
  }

  private static boolean isWhole(FileStream stream, long size) throws IOException {
    if (!Arrays.equals(MAGIC, stream.readNBytes(MAGIC.length))) {
      return size >= MAGIC.length;
    }
    for (long entries = number(stream); entries != 0; entries = number(stream)) {
      if (entries < 0) {
        number(stream);
      }
      for (long i = 2 * Math.abs(entries); i > 0; i--) {
        long length = number(stream);
        stream.seek(stream.position() + Math.clamp(length, 0, size));
      }
    }
    byte[] marker = stream.readNBytes(MARKER_BYTES);
    stream.seek(Math.max(0, size - MARKER_BYTES));
    return Arrays.equals(marker, stream.readNBytes(MARKER_BYTES));
  }

  private static long number(FileStream stream) throws IOException {
    long bits = 0;
    for (int shift = 0; ; shift += 7) {
      int next = stream.read();
      if (next < 0) {
        throw new IOException("it is truncated");
      }
      bits |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
  }
}
